//go:build puppetdb

package puppet_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
	"driftbot/internal/scan/puppet/puppetdb"
)

const storedNode = "a.example.test"

// runAgent does a noop run whose facts, catalog and report go to PuppetDB through its own terminus.
func runAgent(t *testing.T, r *repository, server *lab.PuppetDB) {
	state := t.TempDir()
	lab.WriteFiles(t, state, files{
		"conf/puppetdb.conf":                 "[main]\nserver_urls = " + server.SecureURL + "\n",
		"conf/routes.yaml":                   "apply: {catalog: {terminus: compiler, cache: puppetdb}, resource: {terminus: ral, cache: puppetdb}, facts: {terminus: json}}",
		"data/facts/" + storedNode + ".json": `{"name": "` + storedNode + `", "values": {"kernel": "Linux", "colour": "red"}}`,
	})
	args := []string{
		"env", "RUBYOPT=-r./compile/ruby/no_cloud.rb", "puppet", "apply", "--noop", "--show_diff", filepath.Join(r.root, "manifests"), "--server=127.0.0.1",
		"--certname=" + storedNode, "--storeconfigs", "--storeconfigs_backend=puppetdb", "--reports=puppetdb", "--certificate_revocation=false",
		"--localcacert=" + server.CA, "--hostcert=" + server.Cert, "--hostprivkey=" + server.Key, "--client_datadir=" + state + "/data", "--no-manage_internal_file_permissions",
	}
	for _, kind := range []string{"conf", "code", "var", "ssl", "log", "run", "public"} {
		args = append(args, "--"+kind+"dir="+filepath.Join(state, kind))
	}
	lab.Run(t, ".", args...)
}

func submitFacts(t *testing.T, server *lab.PuppetDB, node string, wait bool) {
	url := server.URL + "/pdb/cmd/v1?command=replace_facts&version=5&certname=" + node
	if wait {
		url += "&secondsToWaitForCompletion=50"
	}
	must(t, lab.CallJSON(http.MethodPost, url, "", map[string]any{
		"certname": node, "environment": "production", "producer": "lab", "producer_timestamp": time.Now().UTC().Format(time.RFC3339),
		"values": map[string]any{"kernel": "Linux", "colour": "red"},
	}, nil))
}

// await waits until PuppetDB, which works from a queue, has this many rows.
func await(t *testing.T, server *lab.PuppetDB, entity string, count int) {
	var rows []any
	for deadline := time.Now().Add(3 * time.Minute); len(rows) < count; time.Sleep(200 * time.Millisecond) {
		must(t, lab.CallJSON(http.MethodGet, server.URL+"/pdb/query/v4/"+entity, "", nil, &rows))
		if time.Now().After(deadline) {
			t.Fatalf("PuppetDB has %d %s, want %d", len(rows), entity, count)
		}
	}
}

// checkCollecting compiles another node, which collects what the stored one has exported.
func checkCollecting(t *testing.T, server *lab.PuppetDB, db string) {
	r := newRepository(t, files{"manifests/site.pp": "file { '/etc/app': }"})
	r.addNodes("b.example.test")
	r.configure(db + "facts: facts, baseline: {ref: deployed}")
	r.deploy()
	r.write(files{"manifests/more.pp": `
		Notify <<| tag == 'App' and title != 'other' |>>
		@@notify { 'from b': }
		$red = puppetdb_query('inventory[certname] { facts.colour = "red" }')
		$all = puppetdb_query(['from', 'nodes', ['extract', 'certname']])
		file { ["/etc/red/${red[0]['certname']}", "/etc/all/${all[0]['certname']}"]: }`})
	report := r.scan()
	hasStatus(t, report, drift.Drifted)
	want := []string{"File[/etc/all/" + storedNode + "]", "File[/etc/red/" + storedNode + "]", "Notify[exported]"}
	equal(t, "items", addresses(report), want)

	var nodes []any
	must(t, lab.CallJSON(http.MethodGet, server.URL+"/pdb/query/v4/nodes", "", nil, &nodes))
	equal(t, "nodes that PuppetDB knows", len(nodes), 1)
}

func TestARealPuppetDB(t *testing.T) {
	if _, err := os.Stat(lab.PuppetDBJar); err != nil {
		lab.Missing(t, "puppetdb is not installed")
	}
	dir, err := os.MkdirTemp("", "puppetdb") // t.TempDir is closed to the user that PostgreSQL runs as
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	server, err := lab.StartPuppetDB(dir)
	must(t, err)
	t.Cleanup(server.Stop)

	host := t.TempDir()
	lab.WriteFiles(t, host, files{"app.conf": "edited\n"})
	r := newRepository(t, files{"manifests/site.pp": fmt.Sprintf(`
		class app (Sensitive $password, Hash $options) {
			file { 'conf': path => '%s/app.conf', content => "${facts['colour']}\n", require => [File['%[1]s/secret'], File['%[1]s/binary']] }
			~> service { 'app': ensure => running, provider => base, status => '/bin/true', start => '/bin/true', stop => '/bin/true' }
			file { '%[1]s/secret': content => $password }
			file { '%[1]s/binary': content => Binary('aGk=') }
			@@notify { 'exported': }
		}
		class { 'app': password => Sensitive('CANARY_stored'), options => { 'port' => 443, 'key' => Sensitive('CANARY_nested') } }`, host)})
	r.options.Values = redact.All
	submitFacts(t, server, storedNode, true)
	runAgent(t, r, server)
	await(t, server, "catalogs", 1)
	await(t, server, "reports", 1)
	db := fmt.Sprintf("puppetdb: {url: %q, ca: %q, cert: %q, key: %q}, ", server.SecureURL, server.CA, server.Cert, server.Key)

	r.configure(db + "baseline: {puppetdb: true}")
	report := r.scan()
	hasStatus(t, report, drift.Clean)
	equal(t, "figures", *report.Catalog, drift.Catalog{Total: 9})
	contains(t, asJSON(report.NotChecked), host+"/secret")
	lacks(t, asJSON(report.NotChecked), "exported")

	r.write(files{"manifests/more.pp": "File <| title == 'conf' |> { mode => '0600' }"})
	report = r.scan()
	equal(t, "items", addresses(report), []string{"File[conf]"})
	equal(t, "restarts", report.Restarts, []string{"Service[app]"})

	r.configure(db + "reports: {puppetdb: true}")
	report = r.scan()
	hasStatus(t, report, drift.Drifted)
	contains(t, itemOf(t, report, "File[conf]").Changes[0].Diff, "-edited\n+red\n")
	equal(t, "created", addresses(report, drift.Create), []string{"File[" + host + "/binary]", "File[" + host + "/secret]"})
	equal(t, "restarts", report.Restarts, []string{"Service[app]"})
	lacks(t, asJSON(report), "CANARY")

	r.options.Now = func() time.Time { return time.Now().Add(48 * time.Hour) }
	report = r.scan()
	hasStatus(t, report, drift.Partial)
	equal(t, "stale", report.NotChecked[0].What, storedNode)

	checkCollecting(t, server, db)

	// These sort first, so the node with the report is on the second page.
	for i := range puppetdb.PageSize {
		submitFacts(t, server, fmt.Sprintf("%d.example.test", i), false)
	}
	await(t, server, "nodes", puppetdb.PageSize+1)
	r.options.Now = time.Now
	r.configure(db + "reports: {puppetdb: true}, nodes: [a.*, 7.*]")
	report = r.scan()
	equal(t, "hosts", itemOf(t, report, "File[conf]").Hosts, []string{storedNode})
	contains(t, report.Error, "7.example.test:\nIt has no report")

	r.configure(fmt.Sprintf("puppetdb: {url: %q, ca: %q}, reports: {puppetdb: true}", server.SecureURL, server.CA))
	report = r.scan()
	hasStatus(t, report, drift.Failed)
	contains(t, report.Error, "cannot reach PuppetDB")
}
