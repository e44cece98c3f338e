package metrics_test

import (
	"encoding/base64"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func TestMain(m *testing.M) { Main(m) }

// pushesFor returns what was pushed to a repository's group. The labels of a group come in any order, and so do its pushes.
func pushesFor(r *Receiver, repository string) []string {
	label := "/repository@base64/" + base64.RawURLEncoding.EncodeToString([]byte(repository))
	return slices.Concat(r.Got("/metrics/job/driftbot/shard/0"+label), r.Got("/metrics/job/driftbot"+label+"/shard/0"))
}

func TestAOneShotRunLeavesMetrics(t *testing.T) {
	t.Parallel()
	u, gateway := NewUser(t, GitHub(t)), NewReceiver(t)
	u.Setenv("DRIFTBOT_METRICS_FILE="+u.Path("driftbot.prom"), "DRIFTBOT_PUSHGATEWAY="+gateway.URL)
	read := func() string { return string(Try(os.ReadFile(u.Path("driftbot.prom"))).Must(t)) }
	u.Sync(Scanned("net", Web, DB))
	success := regexp.MustCompile(`(?m)^driftbot_last_success_timestamp_seconds .+`).FindString(read())
	Contains(t, read(), `driftbot_items{action="replace",repository="`+u.Site.Repo+`",risk="critical"} 1`, "driftbot_last_run_success 1", "driftbot_scan_duration_seconds{")
	succeeded := pushesFor(gateway, u.Site.Repo)[0]
	Contains(t, succeeded, "driftbot_last_success_timestamp_seconds")

	u.Ahead = time.Hour
	u.Setenv("DRIFTBOT_TOKEN=expired-token")
	u.Exits(1, "sync", u.Path("report.json"))
	Contains(t, read(), "driftbot_last_run_success 0", "\n"+success+"\n")
	later := slices.DeleteFunc(pushesFor(gateway, u.Site.Repo), func(push string) bool { return push == succeeded })
	Lacks(t, later[0], "driftbot_last_success_timestamp_seconds")
	Equal(t, "issues", len(u.Issues(record.Target)), 1)
}

func TestSeparateRunsPushToSeparateGroups(t *testing.T) {
	t.Parallel()
	u := NewUser(t, GitHub(t))
	gateway := NewReceiver(t)
	const apps = "acme/apps"
	u.Site.GitHub.AddRepository(apps)
	u.Site.GitHub.Grant(apps, Bot, "write")
	u.Setenv("DRIFTBOT_PUSHGATEWAY=" + gateway.URL)
	shared := func() []string { return gateway.Got("/metrics/job/driftbot/shard/0") }
	u.Exits(1, "run", "--repo", "no name")
	Contains(t, shared()[0], "driftbot_last_run_success")

	for name, target := range map[string]string{u.Site.Repo: "stacks/net", apps: "stacks/web"} {
		u.Driftbot("sync", "--repo", name, u.Save(drift.Document{Reports: []drift.Report{Scanned(target, Web)}}))
		pushes := pushesFor(gateway, name)
		Equal(t, "pushes for "+name, len(pushes), 1)
		Contains(t, strings.Join(pushes, ""), target, "driftbot_items", "driftbot_last_success_timestamp_seconds")
	}
	Equal(t, "what is left in the group of no repository", shared(), nil)
}
