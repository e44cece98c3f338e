package code_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
	"driftbot/internal/scan/terraform/code"
)

type files = map[string]string

// evaluate reads the stack in live/app of a repository with these files.
func evaluate(t *testing.T, content files, env ...string) (*code.Evaluation, string) {
	root := t.TempDir()
	lab.WriteFiles(t, root, content)
	lab.WriteFiles(t, root, files{".git/HEAD": ""})
	dir := filepath.Join(root, "live", "app")
	_, isUnit := code.LoadUnit(dir)
	evaluation := code.Evaluate(code.Given{Root: root, Dir: dir, Workspace: "prod", Env: env}, isUnit)
	evaluation.Use(code.LoadTree(dir))
	return evaluation, root
}

func locals(lines ...string) string { return "locals {\n" + strings.Join(lines, "\n") + "\n}\n" }

// Every word that starts with "canary" must be hidden, and every one that starts with "public" must not.
func TestSecretsByTheirNames(t *testing.T) {
	const main, unit = "live/app/main.tf", "live/app/terragrunt.hcl"
	env := []string{`TF_VAR_db={password="canaryenv", host="publicenv"}`, "TF_CLI_ARGS_plan=-var api_token=canaryflag", "INNOCENT=canaryinnocent"}
	for name, tc := range map[string]struct {
		files files
		also  string
	}{
		"locals":                  {files: files{main: locals(`db_password = "canarya"`, `db = { user = "publica", auth = { token = "canaryb" } }`, `password_file = "publicb"`)}},
		"built from other values": {files{main: locals(`a = "can"`, `b = { c = "aryc" }`, `password = "${local.a}${local.b.c}"`, `token = base64decode("Y2FuYXJ5ZA==")`)}, "canaryc canaryd"},
		"built with functions": {files{main: locals(`password = replace("can-arya", "-", "")`, `token = replace("c1naryb", "/[0-9]/", "a")`, `api_key = substr("xcanaryc", 1, 7)`,
			`secret = [for part in flatten([["aryd"]]) : "can${part}"][0]`)}, "canarya canaryb canaryc canaryd"},
		"hashed or encoded": {files{main: locals(`password = "canary${substr(sha256("a"), 0, 2)}"`, `token = "canary${lower(substr(base64encode("jjj"), 0, 4))}"`,
			`api_key = "canary${one(distinct(regexall("x", "xx")))}${coalesce("", null, "y")}${length("abc") == 3 ? "z" : "n"}"`)}, "canaryca canaryampq canaryxyz"},
		"every branch":      {files: files{main: locals(`password = data.x.y.z ? "canarya" : coalesce(data.x.y.z, "canaryb")`, `token = lookup(data.x.y.z, "publickey", "canaryc")`)}},
		"beside an unknown": {files: files{main: locals(`all = merge(data.x.y.z, { password = "canarya" })`, `url = "postgres://app:canaryb@${data.x.y.z}/publicdb"`)}},
		"name and value":    {files: files{main: locals(`env = [{ name = "DB_PASSWORD", value = "canarya" }, { name = "MODE", value = "publica" }]`)}},
		"a list of names":   {files: files{main: locals(`secrets = ["publica", "publicb"]`, `passwords = ["canarya"]`)}},
		"variables": {files{
			main:                     "variable \"api_key\" {\n default = \"canarya\"\n}\nvariable \"plain\" {\n sensitive = true\n}\nvariable \"word\" {}\n" + locals(`password = var.word`),
			"live/app/x.auto.tfvars": "plain = \"canaryb\"\nword = \"canaryc\"\nzone = \"publica\"", "live/app/prod.tfvars.json": `{"db": {"password": "canaryd"}}`,
		}, "canaryenv publicenv canaryflag"},
		"modules": {files: files{
			main:        "module \"m\" {\n source = \"../../m\"\n word = \"canarya\"\n zone = \"publica\"\n}",
			"m/main.tf": locals(`password = var.word`, `data = jsondecode(file("${path.module}/d.json"))`), "m/d.json": `[{"token": "canaryb"}]`,
		}},
		"an override file": {files: files{
			main: "module \"m\" {\n source = \"../../m\"\n word = \"x\"\n}", "live/app/override.tf": "module \"m\" {\n word = \"canarya\"\n}",
			"m/main.tf": locals(`password = var.word`),
		}},
		"code in JSON": {files: files{"live/app/main.tf.json": `{"locals": {"password": "canarya", "zone": "publica"}, "variable": {"token": {"default": "canaryb"}}}`}},
		"data files": {files: files{
			main:              locals(`a = yamldecode(file("a.yaml"))`, `password = local.a.word`, `token = trimspace(file("../t.txt"))`, `b = file("b.env")`, `c = csvdecode(file("c.csv"))`, `d = file("d.yml")`),
			"live/app/a.yaml": "base: &b\n  password: canarya\nother: *b\nword: canaryb\nzone: publica", "live/t.txt": "canaryc\n",
			"live/app/b.env": "ZONE=publicb\nexport DB_PASSWORD='canaryd'\n", "live/app/c.csv": "user,password\npublicc,canarye\n",
			"live/app/d.yml": "kind: ConfigMap\ndata: {a: publicd}\n---\nkind: Secret\nstringData: {a: canaryf}\n", "live/app/unread.yaml": "password: publice",
		}},
		"paths with unknown parts": {files: files{
			main:                     locals(`path = "${path.module}/env/${data.x.y.z}.yaml"`, `a = yamldecode(file(local.path))`, `b = [for f in fileset("../teams", "**/*.json") : jsondecode(file("../teams/${f}"))]`),
			"live/app/env/prod.yaml": "password: canarya", "live/teams/a/b.json": `{"token": "canaryb"}`,
		}},
		"templates": {files: files{
			main:               locals(`a = yamldecode(templatefile("a.tftpl", { word = "canarya", host = data.x.y.z }))`, "b = <<-EOT\n  token: canaryb\n  zone: publica\nEOT"),
			"live/app/a.tftpl": "password: ${word}\nhost: ${host}\n%{ if host != \"\" }\ntoken: canaryc\n%{ endif }\n",
		}},
		"Terragrunt": {files{
			unit: "include \"root\" {\n path = find_in_parent_folders(\"root.hcl\")\n expose = true\n}\n" +
				locals(`env = read_terragrunt_config("${get_terragrunt_dir()}/../env.hcl")`) +
				"terraform {\n extra_arguments \"v\" {\n required_var_files = [\"${get_repo_root()}/all.tfvars\"]\n arguments = [\"-var=pin_token=canaryg\"]\n}\n}\n" +
				`inputs = { password = local.env.locals.word, token = include.root.locals.word, secret = get_env("INNOCENT"), zone = "publica" }`,
			"root.hcl":     locals(`word = "canarya"`, `data = yamldecode(file("${get_parent_terragrunt_dir()}/data.yaml"))`) + `inputs = { db_password = "canaryb" }`,
			"live/env.hcl": locals(`word = "canaryc"`, `deeper = read_terragrunt_config("deeper.hcl")`), "live/deeper.hcl": locals(`api_key = "canaryd"`),
			"data.yaml": "token: canarye", "all.tfvars": `root_password = "canaryf"`,
		}, "canaryinnocent"},
	} {
		t.Run(name, func(t *testing.T) {
			var secrets redact.Secrets
			evaluation, _ := evaluate(t, tc.files, env...)
			evaluation.Secrets(&secrets)
			words := strings.Fields(tc.also)
			for _, text := range tc.files {
				words = append(words, regexp.MustCompile(`(canary|public)[a-z]+`).FindAllString(text, -1)...)
			}
			for _, word := range words {
				if secrets.In(word) != strings.HasPrefix(word, "canary") {
					t.Errorf("%s: hidden is %v", word, secrets.In(word))
				}
			}
		})
	}
}

func TestSecretsThatComeFromProviders(t *testing.T) {
	evaluation, _ := evaluate(t, files{"live/app/main.tf": locals(
		`password = [for user in data.directory.all.users : user.word if user.role == "db"][0]`,
		`api_token = random_pet.p.id`,
		`secret = vault_entry.e.name`,
	)})
	recorded := func(isData bool, kind, name string, values map[string]any) code.Recorded {
		return code.Recorded{IsData: isData, Type: kind, Name: name, Values: func() any { return values }}
	}
	users := []any{map[string]any{"role": "web", "word": "publica"}, map[string]any{"role": "db", "word": "canarya"}}
	var secrets redact.Secrets
	evaluation.SecretsFrom([]code.Recorded{
		recorded(true, "directory", "all", map[string]any{"users": users}),
		recorded(false, "random_pet", "p", map[string]any{"id": "canaryb"}),
		recorded(false, "vault_entry", "e", map[string]any{"name": "publicb"}),
	}, &secrets)
	for word, isHidden := range map[string]bool{"canarya": true, "canaryb": true, "publica": false, "publicb": false} {
		if secrets.In(word) != isHidden {
			t.Errorf("%s: hidden is %v", word, !isHidden)
		}
	}
}

func TestCodeThatNeverEndsHidesNoOtherSecret(t *testing.T) {
	lines := []string{`t0 = "0123456789"`, `l0 = ["x"]`, `a_token = "a${local.b_token}"`, `b_token = "b${local.a_token}"`, `c_token = file("/dev/zero")`, `password = "canarya"`}
	for i := range 60 {
		lines = append(lines, strings.NewReplacer("OLD", strconv.Itoa(i), "NEW", strconv.Itoa(i+1)).Replace("tNEW = \"${local.tOLD}${local.tOLD}\"\nlNEW = [local.lOLD, local.lOLD]"))
	}
	lines = append(lines, `d_token = local.t60`, `e_token = local.l60`, `f = file(local.a_token)`)
	var secrets redact.Secrets
	evaluation, _ := evaluate(t, files{"live/app/main.tf": locals(lines...)})
	if evaluation.Secrets(&secrets); !secrets.In("canarya") {
		t.Error("the password is not hidden")
	}
}

func FuzzSecrets(f *testing.F) {
	f.Add(locals(`a = { b = [1, null] }`, `password = try(local.a.b[0], format("%s", var.x))`, `t = templatefile("main.tf", { a = 1 })`) + `variable "x" { default = null }`)
	f.Add("include {\n path = \"main.tf\"\n}\ndependency \"d\" {\n config_path = get_env(\"A\", \"..\")\n}\ninputs = merge({ token = \"a${true ? 1 : 2}\" }, read_terragrunt_config(\".\").inputs)")
	f.Fuzz(func(t *testing.T, text string) {
		evaluation, _ := evaluate(t, files{"live/app/main.tf": text, "live/app/terragrunt.hcl": text, "live/app/terraform.tfvars": text})
		evaluation.Secrets(&redact.Secrets{})
		evaluation.Dependencies()
	})
}

func TestDependencies(t *testing.T) {
	on := func(path string) string { return "dependency \"d\" {\n config_path = " + path + "\n}\n" }
	for text, known := range map[string]bool{
		on(`"../net"`): true, on(`"${get_repo_root()}/live/net/terragrunt.hcl"`): true, locals(`n = "net"`) + on(`"../${local.n}"`): true,
		"include {\n path = \"../../common.hcl\"\n}": true, locals(`c = read_terragrunt_config("../deps.hcl")`): true,
		on(`run_cmd("echo", "../net")`): false, "include {\n path = run_cmd(\"x\")\n}": false, on(`try(run_cmd("x"), "../net")`): false,
	} {
		evaluation, root := evaluate(t, files{
			"live/app/terragrunt.hcl": text, "live/net/terragrunt.hcl": "", "common.hcl": on(`"${dirname(get_terragrunt_dir())}/net"`), "live/deps.hcl": on(`"net"`),
		})
		if dirs, all := evaluation.Dependencies(); all != known || known && !slices.Equal(dirs, []string{filepath.Join(root, "live/net")}) {
			t.Errorf("%s: got %q, %v", text, dirs, all)
		}
	}
}
