package puppetdb_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"driftbot/internal/scan/puppet/puppetdb"
)

// Only Puppet Enterprise checks tokens, and no real server fails on demand.
func TestTheTokenIsSentAndFaultsAreExplained(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{http.StatusOK, `[{"certname": "a"}]`, "[a] <nil>"},
		{http.StatusOK, `[{"certname": "a"}`, "cut short"},
		{http.StatusForbidden, "", "refused the query"},
		{http.StatusServiceUnavailable, "in maintenance mode", "503 to the query for nodes: in maintenance mode"},
		{http.StatusFound, "", "answered 302"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/pdb/query/v4/nodes" || r.Header.Get("X-Authentication") != "token" {
				t.Errorf("unexpected request for %s with %v", r.URL.Path, r.Header)
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			_, _ = fmt.Fprint(w, c.body)
		}))
		client, err := puppetdb.New(puppetdb.Settings{URL: server.URL + "/pdb/query/v4/", Token: "token"})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintln(client.Nodes(t.Context())); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
		server.Close()
	}
}

func TestATokenNeverTravelsInClear(t *testing.T) {
	if _, err := puppetdb.New(puppetdb.Settings{URL: "http://db.example.test", Token: "token"}); err == nil {
		t.Error("an http address was accepted")
	}
}
