package main

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/render"
)

func TestAPuppetChangeIsAnIssueUntilItIsDeployed(t *testing.T) {
	t.Parallel()
	lab.Need(t, "puppet")
	u := newUser(t, Gitea(t))
	Must(t, os.CopyFS(u.dir, os.DirFS("../../examples/puppet")))
	lab.Commit(t, u.dir, "What is deployed")
	u.tool(".", "git", "branch", "deployed")
	u.write(map[string]string{"data/roles/web.yaml": "profile::web::port: 8443\n", "site-modules/profile/files/sshd_config": "PermitRootLogin no\nMaxAuthTries 3\n"})
	lab.Commit(t, u.dir, "Move the port")

	u.driftbot("run", u.dir)
	contains(t, u.issue().Title, "Drift in fleet")
	contains(t, u.issue().Body, "Catalogs (", " added, ", "`Service[nginx]` restarts on `web1.example.test` and `web2.example.test`",
		"`Service[ssh]` restarts on 3 nodes because of `File[/etc/ssh/sshd_config]`")
	lacks(t, u.issue().Body, "changed outside")
	u.quietly("run", u.dir)

	u.tool(".", "git", "branch", "--force", "deployed")
	u.driftbot("run", u.dir)
	Equal(t, "open once the baseline has moved", u.issue().Open, false)
}

func TestWhatAnIssueHasNoRoomForIsAttached(t *testing.T) {
	t.Parallel()
	u := newUser(t, Gitea(t))
	report := scanned("fleet")
	for i := range 700 {
		report.Items = append(report.Items, changed("File[/etc/"+drift.Hash(fmt.Sprint(i))+"]", "1", fmt.Sprint(i)))
	}
	report.Settle()
	u.sync(report)
	contains(t, u.issue().Body, "attached as `"+render.FullReportName+"`")

	var files []struct {
		Name string
		URL  string `json:"browser_download_url"`
	}
	u.site.Call(Writer, http.MethodGet, "/issues/1/assets", nil, &files)
	_, full := request(t, http.MethodGet, files[0].URL, "", "Authorization", "token "+u.site.Token)
	contains(t, full, drift.Addresses(report.Items)...)
}

func TestAnIssueSaysWhatADecisionOnAWithheldValueCovers(t *testing.T) {
	const anyValue, onTheHost = "any other value, on the host or in the code", "any other value on the host"
	for name, c := range map[string]struct{ key, version, covers string }{
		"no key":                 {version: "production-4f2a9c1d", covers: anyValue},
		"no version of the code": {key: fingerprintKey, version: "1798199453", covers: anyValue},
		"both":                   {key: fingerprintKey, version: "production-4f2a9c1d", covers: onTheHost},
	} {
		t.Run(name, func(t *testing.T) {
			u := onGitHub(t)
			if c.key != "" {
				u.setenv(c.key)
			}
			recorded := Try(os.ReadFile("../../internal/scan/puppet/testdata/reports/drift.last_run_report.yaml")).Must(t)
			ran := func(version string) {
				u.write(map[string]string{"run.yaml": strings.Replace(string(recorded), "1798199453", version, 1)})
				u.write(map[string]string{"run.json": u.try("report", u.path("run.yaml"), "--format", "json").stdout})
			}
			sync := []string{"sync", u.path("run.json")}
			ran(c.version)
			u.try(sync...)
			contains(t, u.issue().Body, "withholds the values of `File[/srv/demo/d/secret.conf]`", c.covers)
			u.site.Comment(Writer, 1, "/driftbot ignore File[/srv/demo/d/secret.conf]")
			u.try(sync...)
			contains(t, u.lastWord(1), c.covers)
			lacks(t, u.lastWord(1), "it would not", "Another hidden value counts as different")

			ran(strings.NewReplacer("4f2a9c1d", "77be01aa", "453", "999").Replace(c.version))
			u.try(sync...)
			Equal(t, "is still ignored", len(u.botComments(1)) == 1, c.covers == anyValue)
		})
	}
}
