package code_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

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

func TestAFunctionThatIsInNoTableIsTrustedByNoQuestion(t *testing.T) {
	for function, isKnown := range map[string]bool{"tostring": true, "made_up": false} {
		evaluation, _ := evaluate(t, files{"live/app/main.tf": "data \"archive_file\" \"a\" {\n output_path = " + function + "(\"a.zip\")\n}\n"})
		if _, all := evaluation.Writes(); all != isKnown {
			t.Errorf("%s: that all writes are known is %v", function, all)
		}
		if command := evaluation.Command(); (command == "") != isKnown {
			t.Errorf("%s: the command is %q", function, command)
		}
		if passes := code.PassingOf(function) == code.Converts; passes != isKnown {
			t.Errorf("%s: that an edit goes through it is %v", function, passes)
		}
	}
}

// Each source of the value is taken away in turn, from the strongest down.
func TestTheEditorFindsTheSettingThatGivesAVariableItsValue(t *testing.T) {
	const unit = "live/app/terragrunt.hcl"
	const include = "include {\n path = \"../root.hcl\"\n}\n"
	content := files{
		"live/app/b.auto.tfvars": `v = "b.auto.tfvars"`, "live/app/a.auto.tfvars": `v = "a.auto.tfvars"`,
		"live/app/terraform.tfvars": `v = "terraform.tfvars"`, unit: include + `inputs = { v = "terragrunt.hcl" }`,
		"live/root.hcl": `inputs = { v = "root.hcl" }`, "live/app/main.tf": `variable "v" { default = "main.tf" }`,
	}
	env := []string{"TF_VAR_v=environment"}
	reference, _ := hclsyntax.ParseExpression([]byte("var.v"), "", hcl.InitialPos)
	for _, want := range strings.Fields("b.auto.tfvars a.auto.tfvars terraform.tfvars environment terragrunt.hcl root.hcl main.tf") {
		evaluation, _ := evaluate(t, content, env...)
		where := "environment"
		if expr := evaluation.Root().Resolve("var", "v").Expr; expr != nil {
			where = filepath.Base(expr.Range().Filename)
		}
		if value := code.Text(evaluation.Root().Value(reference)); value != want || where != want {
			t.Errorf("want %s, got the value of %s and the setting of %s", want, value, where)
		}
		switch want {
		case "environment":
			env = nil
		case "terragrunt.hcl":
			content[unit] = include + `inputs = { other = 1 }`
		case "root.hcl":
			content["live/root.hcl"] = ""
		default:
			delete(content, "live/app/"+want)
		}
	}
}

func TestOnlyADataSourceThatIsKnownWritesNothing(t *testing.T) {
	for block, writesNothing := range map[string]bool{
		`data "aws_ami" "a" { name = "a" }`:              true,
		`data "cloudflare_zone" "a" { name = "a" }`:      true,
		`data "cloudflare_zone" "a" { output_to = "a" }`: false,
		`data "madeup_bundle" "a" { into = "a" }`:        false,
	} {
		evaluation, _ := evaluate(t, files{"live/app/main.tf": block})
		if _, all := evaluation.Writes(); all != writesNothing {
			t.Errorf("%s: that all writes are known is %v", block, all)
		}
	}
}

func TestAModuleThatWasMissingIsReadOnceInitHasFetchedIt(t *testing.T) {
	dir := t.TempDir()
	lab.WriteFiles(t, dir, files{"main.tf": "", ".terraform/modules/modules.json": `{"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}`})
	tree := code.LoadTree(dir)
	tree.AddDownloaded(dir, filepath.Join(dir, code.DataDir))
	lab.WriteFiles(t, dir, files{".terraform/modules/m/main.tf": `resource "terraform_data" "a" {}`})
	tree.AddDownloaded(dir, filepath.Join(dir, code.DataDir))
	if tree.Find([]string{"m"}, "terraform_data.a") == nil {
		t.Error("its resource is not known")
	}
}
