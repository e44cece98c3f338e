package main

import (
	"fmt"
	"testing"

	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/text/when"
)

// stack is OpenTofu code with one resource per name, which needs no provider.
func stack(replicas int, names ...string) string {
	var code string
	for _, name := range names {
		code += fmt.Sprintf("resource \"terraform_data\" %q {\n  input = { replicas = %d }\n}\n", name, replicas)
	}
	return code
}

func TestAWeekWithTheBot(t *testing.T) {
	lab.Need(t, "tofu")
	each(t, func(t *testing.T, u *user) {
		u.site.PromoteBot()
		u.write(map[string]string{
			"app/main.tf": stack(1, "web", "worker"), ".driftbot.yaml": "chatops: {teams: [" + u.site.Team + "]}\n", "CODEOWNERS": "/app/ @alice @nobody-here\n",
		})
		u.apply("app")
		u.write(map[string]string{"app/main.tf": stack(3, "web", "worker")})
		lab.Commit(t, u.dir, "Scale up")
		dashboard := func() string { return u.only(record.Dashboard).Body }
		commands := []string{"commands", u.dir}

		u.driftbot("run", u.dir) // Monday
		Equal(t, "assignees", u.issue().Assignees, []string{Writer})
		contains(t, dashboard(), "1 target drifted", "- **low** · `app`: applying updates `terraform_data.web`, and 1 more", "#1")

		contains(t, u.answer(Reader, "/driftbot snooze 30d", forge.ThumbsDown, commands...), "did not carry out", "write access")
		lacks(t, u.issue().Body, "Snoozed")

		u.answer(Member, "Looks fine.\n/driftbot ack because we planned it", forge.ThumbsUp, commands...)
		contains(t, u.issue().Body, "- [x] **The 2 changes are reviewed", "Reviewed by `bob`", "we planned it", "- [ ] `tofu apply` succeeds")

		u.ahead = 1 * when.Day
		contains(t, u.answer(Writer, "/driftbot snooze 2d `terraform_data.web` because the load test runs", forge.ThumbsUp, commands...), "I snoozed `terraform_data.web`")
		Equal(t, "title", u.issue().Title, "Drift in app: applying updates terraform_data.worker")
		contains(t, dashboard(), "`terraform_data.web`, snoozed until", "by `alice`: the load test runs")

		u.ahead = 2 * when.Day
		u.shared().QuietlyOnANewDay("run", u.dir)

		u.ahead = 4 * when.Day
		u.driftbot("run", u.dir)
		said := u.botComments(1)
		contains(t, said[len(said)-1], "No longer snoozed", "terraform_data.web")
		contains(t, u.issue().Body, "- [x] **The 2 changes are reviewed")
		lacks(t, dashboard(), "snoozed until")

		u.answer(Writer, "/driftbot snooze 2 weeks", forge.ThumbsUp, commands...)
		contains(t, u.issue().Body, "**Snoozed** until")
		u.ahead = 5 * when.Day
		u.write(map[string]string{"app/main.tf": stack(3, "web", "worker", "cron")})
		u.driftbot("run", u.dir)
		said = u.botComments(1)
		contains(t, said[len(said)-1], "The snooze is over", "terraform_data.cron")
		contains(t, u.issue().Body, "- [ ] **[`terraform_data.cron`]", "- [x] **The 2 changes are reviewed")

		u.ahead = 6 * when.Day
		contains(t, u.answer(Writer, "/driftbot rescan", forge.ThumbsUp, commands...), "still drifted")
		u.apply("app")
		contains(t, u.answer(Writer, "/driftbot rescan", forge.ThumbsUp, commands...), "no drift", "closing")
		Equal(t, "open", u.issue().Open, false)
		contains(t, dashboard(), "No open drift")
	})
}
