package main

import (
	"net/http"
	"path"
	"testing"

	"driftbot/internal/drift"
	. "driftbot/internal/lab/forgelab"
)

func TestADependencyThatBlocksTheCloseCostsOneComment(t *testing.T) {
	t.Parallel()
	u := newUser(t, Gitea(t))
	u.sync(scanned("net", web))
	blocker := u.site.OpenIssue(Writer, "First this", "text")
	u.site.Call(Admin, http.MethodPost, "/issues/1/dependencies", map[string]any{"owner": path.Dir(u.site.Repo), "repo": path.Base(u.site.Repo), "index": blocker}, nil)
	clean := u.save(drift.Document{Reports: []drift.Report{scanned("net")}})
	for range 2 {
		contains(t, u.exits(1, "sync", clean).stderr, "depends on")
	}
	lacks(t, u.issue().Body, "**Resolved**")
	Equal(t, "comments", len(u.botComments(1)), 1)
	u.say("rescan")
	u.exits(1, "sync", clean)
	contains(t, u.lastSaid(), "no drift")

	u.site.Close(Writer, blocker)
	u.driftbot("sync", clean)
	Equal(t, "open", u.issue().Open, false)
	Equal(t, "comments, with the reply", len(u.botComments(1)), 2)
}

func TestATopicWorksOnAGiteaWhoseListsHaveNone(t *testing.T) {
	o := giteaOperator(t)
	apps := o.create(o.owner + "/apps")
	o.site.Call(Admin, http.MethodPut, "/topics/drift", nil, nil)
	o.site.Intercept(Rewrite(func(object map[string]any) {
		if object["full_name"] != nil {
			delete(object, "topics")
		}
	}))
	o.configure("repositories: [{organization: %s, topic: Drift}]", o.owner)
	out := o.driftbot("commands")
	contains(t, out, o.site.Repo)
	lacks(t, out, apps)
}
