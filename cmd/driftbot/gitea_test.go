package main

import (
	"net/http"
	"testing"

	. "driftbot/internal/lab/forgelab"
)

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
