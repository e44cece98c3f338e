package code_test

import (
	"slices"
	"strings"
	"testing"

	"driftbot/internal/lab"
	"driftbot/internal/scan/terraform/code"
)

func load(t *testing.T, files map[string]string) *code.Tree {
	t.Helper()
	dir := t.TempDir()
	lab.WriteFiles(t, dir, files)
	return code.LoadTree(dir)
}

func TestChangesEveryRun(t *testing.T) {
	tree := load(t, map[string]string{"main.tf": `
locals {
  now    = formatdate("YYYY", timestamp())
  tags   = { built = local.now, team = "a" }
  circle = local.circle.more
}
resource "a" "b" {
  tags   = merge(local.tags, { name = "timestamp()" })
  team   = local.tags.team
  text   = "at ${local.now}"
  hash   = filesha256("f")
  circle = local.circle
  spec {
    id = uuid()
  }
}`, "other.tf.json": `{"resource": {"a": {"json": {"at": "${timestamp()}", "fixed": "x"}}}}`})
	for attribute, want := range map[string]bool{
		"b tags built": true, "b tags team": false, "b tags name": false, "b team": false, "b text": true, "b hash": false, "b circle": false,
		"b spec id": true, "b spec other": false, "json at": true, "json fixed": false,
	} {
		names := strings.Fields(attribute)
		if tree.Find(nil, "a."+names[0]).ChangesEveryRun(names[1:]) != want {
			t.Errorf("%s: want %v", attribute, want)
		}
	}
}

func TestAnOverrideFileKeepsTheOriginalsPlace(t *testing.T) {
	guard := func(on string) string {
		return "resource \"a\" \"b\" {\n  lifecycle {\n    prevent_destroy = " + on + "\n  }\n}\n"
	}
	declaration := load(t, map[string]string{"s3.tf": "\n" + guard("true"), "override.tf": guard("false")}).Find(nil, "a.b")
	if !strings.HasSuffix(declaration.File, "s3.tf") || declaration.Line != 2 || declaration.PreventDestroy {
		t.Errorf("got %+v", declaration)
	}
}

func TestPinned(t *testing.T) {
	for call, want := range map[string]bool{
		`source = "./"`: true, "source = \"a/b/c\"\nversion = \"1.2.3\"": true, "source = \"a/b/c\"\nversion = \"~> 1.2\"": false,
		`source = "git::https://example.test/m?ref=v1.2.3"`: false, `source = var.source`: false,
		`source = "git::https://example.test/m?ref=0123456789012345678901234567890123456789"`: true,
	} {
		if load(t, map[string]string{"main.tf": "module \"m\" {\n" + call + "\n}\n"}).Pinned() != want {
			t.Errorf("%s: want %v", call, want)
		}
	}
}

func TestLiterals(t *testing.T) {
	got := slices.Compact(code.Literals(code.File{Path: "main.tf", Text: []byte(`
variable "marked" { default = "plain" }
resource "aws_instance" "Web1Server" {
  password = "word"
  other    = "Tr0ub4dor&3"
  names    = ["us-east-1a", "t3.micro", "k8s-cluster", "config/App.yaml", "s3:GetObject", "10.0.0.0/8", "Managed by the platform team."]
  script   = <<-EOT
    login X9f2Lq81
  EOT
`)}, []string{"marked"}))
	if want := []string{"plain", "word", "Tr0ub4dor&3", "login X9f2Lq81"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
