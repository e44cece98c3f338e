package main

import (
	"testing"

	. "driftbot/internal/lab/forgelab"
)

func TestATargetThatIsOnlyNoLongerListedIsNotRetired(t *testing.T) {
	t.Parallel()
	u := withEnvironments(t, GitHub(t), "tofu")
	u.write(map[string]string{"atlantis.yaml": "projects: [{dir: app, workspace: prod, terraform_distribution: opentofu}]", "app/.opentofu-version": "1"})
	u.driftbot("run", u.dir)
	contains(t, u.site.Issue(1).Title, "app:prod")

	for _, file := range [][2]string{{"atlantis.yaml", ""}, {".driftbot.yaml", "targets: [{path: app, workspaces: [staging]}]"}, {".driftbot.yaml", "targets: [{path: app, workspaces: [s*]}]"}} {
		u.write(map[string]string{file[0]: file[1]})
		u.try("run", u.dir)
		Equal(t, "open with "+file[0]+" as "+file[1], u.site.Issue(1).Open, true)
		contains(t, u.site.Issue(1).Body, "**No longer checked**")
		Equal(t, "comments", len(u.botComments(1)), 0)
	}

	u.quietly("run", u.dir)

	u.write(map[string]string{".driftbot.yaml": "targets: [{path: app, workspaces: [staging]}]\ndiscover: {exclude: ['app:pr*']}"})
	u.driftbot("run", u.dir)
	Equal(t, "open once it is excluded", u.site.Issue(1).Open, false)
}
