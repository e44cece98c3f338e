package puppet_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
)

// standIn answers the two queries of these tests as PuppetDB does, and fails a test that asks for anything else.
type standIn struct {
	mutex  sync.Mutex
	asked  int
	broken bool
}

const queryToken = "CANARY_token_0123456789"

func (db *standIn) start(t *testing.T) string {
	const exported = `[
		{"certname": "other", "type": "File", "title": "/etc/app/other", "parameters": {"content": "other", "tag": ["Peer"]}},
		{"certname": "a.example.test", "type": "File", "title": "/etc/app/stale", "parameters": {}}]`
	const collector = `["from","resources",["and",["=","type","File"],["=","exported",true],` +
		`["and",["=","tag","peer"],["not",["=","title","x"]]]]]`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		db.mutex.Lock()
		defer db.mutex.Unlock()
		db.asked++
		body, _ := io.ReadAll(r.Body)
		switch {
		case r.URL.Path != "/pdb/query/v4" || r.Header.Get("X-Authentication") != queryToken:
			t.Errorf("unexpected request for %s", r.URL.Path)
		case db.broken:
			http.Error(w, "the token "+queryToken+" has expired", http.StatusBadRequest)
		case string(body) == `{"query":`+collector+`}`:
			_, _ = fmt.Fprint(w, exported)
		case string(body) == `{"query":"nodes[certname] {}"}`:
			// An agent reports between any two queries.
			_, _ = fmt.Fprintf(w, "[\n"+`{"certname": "other", "turn": %d, "db_password": "CANARY_in_a_row"}]`, db.asked)
		default:
			t.Errorf("unexpected query %s", body)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestCodeThatAsksPuppetDB(t *testing.T) {
	lab.Slow(t)
	t.Parallel()
	const query = `
		$peers = puppetdb_query('nodes[certname] {}')
		file { '/etc/app/peers': content => "${peers[0]['turn']}" }
		notify { "${puppetdb_query('nodes[certname] {}')[0]['certname']}": message => inline_template('<%= ENV.to_a.join %>') =~ /CANARY_token/ }`
	const collection = `
		@@file { '/etc/app/own': tag => peer }
		@@file { '/etc/app/for-others': }
		if $settings::storeconfigs { File <<| tag == 'Peer' and title != 'x' |>> }
		notify { $peers[0].values[2]: }`
	db := &standIn{}
	r := newRepository(t, files{"manifests/site.pp": strings.Replace(query, "=~ /CANARY_token/", "=~ /nothing here/", 1)})
	r.addNodes("a.example.test")
	r.options.Values = redact.All
	r.options.Env = append(r.options.Env, "DB_TOKEN="+queryToken)
	r.configure(fmt.Sprintf("facts: facts, baseline: {ref: deployed}, puppetdb: {url: %q, token_env: DB_TOKEN}", db.start(t)))
	r.deploy()

	r.write(files{"manifests/site.pp": query + collection})
	report := r.scan()
	hasStatus(t, report, drift.Drifted)
	created := addresses(report, drift.Create)
	equal(t, "collected", created[:2], []string{"File[/etc/app/other]", "File[/etc/app/own]"})
	equal(t, "items", len(report.Items), 3)
	equal(t, "not checked", []any{len(report.NotChecked), report.NotChecked[0].What}, []any{1, "File[/etc/app/for-others]"})
	equal(t, "queries", db.asked, 2)
	lacks(t, asJSON(report), "CANARY")

	// Only the baseline asks now. A cached one would keep its first answer.
	r.write(files{"manifests/site.pp": "file { '/etc/app/peers': content => '0' }"})
	for _, turn := range []string{"3", "4"} {
		equal(t, "the baseline's answer", itemOf(t, r.scan(), "File[/etc/app/peers]").Changes[0].Before, turn)
	}

	r.write(files{"manifests/site.pp": query})
	db.broken = true
	report = r.scan()
	hasStatus(t, report, drift.Failed)
	contains(t, report.Error, "PuppetDB answered 400")
	lacks(t, asJSON(report), "CANARY")

	r.configure("facts: facts, baseline: {ref: deployed}")
	report = r.scan()
	hasStatus(t, report, drift.Failed)
	contains(t, report.Error, "calls puppetdb_query", "puppetdb: {url: URL}")
}
