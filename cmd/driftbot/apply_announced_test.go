package main

import (
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/lab/userlab"
)

func TestWhatAnApplyResolvesIsAnnouncedOnce(t *testing.T) {
	t.Parallel()
	for name, byApply := range map[string]int{"by the bot": 0, "by the apply": 1} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, hooks := newApplier(t, GitHub(t), "tofu"), userlab.NewReceiver(t)
			resolved := func() int { return strings.Count(strings.Join(hooks.Got("/hook"), ""), `"event":"resolved"`) }
			a.write(map[string]string{".git/operator.yaml": "notifications: [{kind: webhook, url_env: HOOK_URL}]\n"})
			a.setenv("DRIFTBOT_CONFIG=" + a.path(".git/operator.yaml"))
			if byApply > 0 {
				a.setenv("HOOK_URL=" + hooks.URL + "/hook")
			}
			a.tickAll()
			a.driftbot(a.arguments()...)
			Equal(t, "announced by the apply", resolved(), byApply)
			comments := len(a.site.Comments(1))

			a.setenv("HOOK_URL=" + hooks.URL + "/hook")
			for range 2 {
				a.driftbot("run", a.dir)
				Equal(t, "announced", resolved(), 1)
			}
			Equal(t, "comments", len(a.site.Comments(1)), comments)
			Equal(t, "open", a.issue().Open, false)
		})
	}
}
