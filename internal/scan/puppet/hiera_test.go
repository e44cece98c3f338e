package puppet_test

import (
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
)

// None of these secrets is marked, has a telling shape, or is the value of a resource's parameter with a telling name.
func TestASecretIsKnownByItsNameWhereverTheCodeGetsIt(t *testing.T) {
	t.Parallel()
	const site = `
$local_token = 'CANARY4'
$words = [lookup('db.password'), lookup('api_secret_key'), lookup('app::smtp_pass'), $local_token, lookup('sealed'), lookup('joined_password')]
$text = String($words + [lookup('db.user'), lookup('token_file'), lookup('update_password')])
node 'bad.test' { fail("cannot use ${text}") }
node default {
  exec { "/bin/use ${text}": }
  file { '/etc/app/motd': content => "hello\n${words[0]}\n" }
  file { '/etc/app/plain': content => "hello\nshop none\n" }
}`
	r := newRepository(t, files{
		"hiera.yaml": `{version: 5, hierarchy: [{name: Node, path: "nodes/%{trusted.certname}.yaml"}, {name: Common, path: common.yaml},
  {name: Sealed, lookup_key: eyaml_lookup_key, path: sealed.eyaml, options: {pkcs7_private_key: keys/private_key.pkcs7.pem, pkcs7_public_key: keys/public_key.pkcs7.pem}}]}`,
		"data/common.yaml": `{db: {user: shop, password: CANARY0}, api_secret_key: /CANARY2x, token_file: /etc/app, update_password: none,
  part: NARY6, joined_password: "CA%{lookup('part')}"}`,
		"data/nodes/good.test.yaml": "db: {user: shop, password: CANARY1}",
		"modules/app/hiera.yaml":    "{version: 5, hierarchy: [{name: Common, path: common.yaml}]}", "modules/app/data/common.yaml": "app::smtp_pass: CANARY3",
		"manifests/site.pp": site,
	})
	lab.Need(t, "eyaml")
	lab.Run(t, r.root, "eyaml", "createkeys", "--quiet")
	r.write(files{"data/sealed.eyaml": "sealed: " + lab.Run(t, r.root, "eyaml", "encrypt", "--quiet", "--output=string", "--string=CANARY5")})
	r.addNodes("good.test", "bad.test")
	r.configure("baseline: {ref: deployed}")
	r.deploy()
	r.write(files{"manifests/site.pp": strings.NewReplacer("CANARY4", "CANARY7", "hello", "welcome").Replace(site)})
	r.options.Values = redact.All

	for range 2 { // the second scan takes the baseline, and the secret that only it has, from the cache
		report := r.scan()
		hasStatus(t, report, drift.Partial)
		lacks(t, asJSON(report), "CANARY")
		contains(t, report.Error, "cannot use ['[hidden]', ", "'shop', '/etc/app', 'none']")
		contains(t, itemOf(t, report, "File[/etc/app/plain]").Changes[0].Diff, "+welcome\n shop none")
	}
}

func TestHierasSecretsAreHiddenInReportsWithNoCompile(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"hiera.yaml":             "{version: 5, defaults: {datadir: hieradata}, hierarchy: [{name: Role, path: 'roles/%{role}.yaml'}]}",
		"hieradata/roles/a.yaml": "app::db_password: CANARY1",
		"reports/a.yaml":         strings.ReplaceAll(string(testdata(t, "reports/untagged.last_run_report.yaml")), "stray", "CANARY1"),
	})
	r.options.Now = func() time.Time { return time.Date(2026, 12, 26, 12, 0, 0, 0, time.UTC) }
	r.configure("reports: {path: reports}")
	equal(t, "deleted", addresses(r.scan(), drift.Delete), []string{"File[/srv/demo/d/dir/[hidden]]"})
}

func TestAParameterOfASavedCatalogIsSecretByItsNameAtAnyDepth(t *testing.T) {
	t.Parallel()
	report := compareResources(t, `File[/a]`, `Class[App] "db": {"password": "CANARY1"}, "api_token": "/CANARY2x" | Exec[use CANARY1 /CANARY2x] | File[/a]`, redact.All)
	lacks(t, asJSON(report), "CANARY")
}

func TestASecretIsKnownByItsNameInsideADocumentOrAManifest(t *testing.T) {
	t.Parallel()
	for name, parameters := range map[string]string{
		"JSON in a text":      `"settings": "{\"db\": {\"password\": \"CANARY1\"}}"`,
		"YAML in a text":      `"settings": "db:\n  password: CANARY1\n"`,
		"a Kubernetes Secret": `"manifest": {"kind": "Secret", "stringData": {"shop": "CANARY1"}}`,
	} {
		t.Run(name, func(t *testing.T) {
			report := compareResources(t, `File[/a]`, `Class[App] `+parameters+` | Exec[use CANARY1] | File[/a]`, redact.All)
			lacks(t, asJSON(report), "CANARY")
			contains(t, asJSON(report), "Exec[use [hidden]]")
		})
	}
}
