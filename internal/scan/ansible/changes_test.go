package ansible

import (
	"fmt"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/lab/forgelab"
	"driftbot/internal/scan/ansible/rules"
)

// The package and service modules would act on the machine that runs the tests, so these are their results.
func TestModulesThatGiveNoBeforeAndAfter(t *testing.T) {
	type args = map[string]any
	for _, c := range []struct {
		module string
		args   args
		change change
		action drift.Action
		leaves []string
	}{
		{"apt", args{"name": "a"}, change{Output: "Inst lib (1.0 Debian [amd64])\nInst a (2 Debian [all])\nConf a (2)"}, drift.Create,
			[]string{"package.a added", "package.lib added"}},
		{"apt", args{"name": "a", "state": "latest"}, change{Output: "Remv old [1]\nInst a [1] (2 Debian [all])"}, drift.Update,
			[]string{"package.a modified", "package.old removed"}},
		{"apt", args{"name": "a", "state": "absent"}, change{Output: "Purg a [1]"}, drift.Delete, []string{"package.a removed"}},
		{"apt", args{"update_cache": true}, change{}, drift.Update, nil},
		{"dnf", args{"name": "a-b"}, change{Output: "Installed: a-b-2.0-1.el9.x86_64\nRemoved: a-b-1.0-1.el9.x86_64"}, drift.Update, []string{"package.a-b modified"}},
		{"pip", args{"name": "a"}, change{}, drift.Create, nil},
		{"service", args{"name": "a", "state": "started"}, change{}, drift.Update, []string{"state modified"}},
		{"systemd", args{"name": "a", "state": "started", "enabled": "yes"}, change{Unit: map[string]string{"ActiveState": "active", "UnitFileState": "disabled"}},
			drift.Update, []string{"enabled modified"}},
		{"systemd", args{"name": "a", "state": "started", "enabled": "yes"}, change{Unit: map[string]string{"ActiveState": "failed", "UnitFileState": "enabled"}},
			drift.Update, []string{"state modified"}},
		{"user", args{"name": "a"}, change{Fields: []string{"uid"}}, drift.Update, nil},
		{"user", args{"name": "a", "state": "absent"}, change{}, drift.Delete, nil},
	} {
		r := taskResult{task: &task{Action: "ansible.builtin." + c.module}, Args: c.args, Change: &c.change}
		var leaves []string
		for _, leaf := range r.leaves(r.action()) {
			leaves = append(leaves, fmt.Sprint(leaf.Path, " ", leaf.Kind))
		}
		forgelab.Equal(t, fmt.Sprint(c.module, c.args), []any{r.action(), leaves}, []any{c.action, c.leaves})
	}
}

func TestAServiceIsStoppedOnlyOnEvidence(t *testing.T) {
	type args = map[string]any
	unit := func(active, file string) map[string]string {
		return map[string]string{"ActiveState": active, "UnitFileState": file}
	}
	for _, c := range []struct {
		args args
		unit map[string]string
		want []string
	}{
		{args{"state": "started"}, nil, []string{"service-stopped-now:high"}},
		{args{"state": "started", "enabled": true}, nil, nil},
		{args{"state": "restarted"}, unit("inactive", "static"), nil},
		{args{"state": "started", "enabled": true}, unit("failed", "enabled"), []string{"service-stopped-now:high"}},
		{args{"state": "started", "enabled": true}, unit("active", "disabled"), []string{"service-stopped-now:medium"}},
		{args{"masked": false}, unit("inactive", "masked"), []string{"service-stopped-now:high"}},
		{args{"state": "stopped"}, unit("active", "enabled"), nil},
	} {
		r := taskResult{task: &task{Action: "service"}, Args: c.args, Change: &change{Unit: c.unit}}
		finding := rules.Task{Subject: hazard.Subject{Type: "service", After: c.args, Leaves: r.leaves(drift.Update)}, Found: r.found()}
		var got []string
		for _, note := range finding.Notes("Ansible") {
			if note.When == drift.Now {
				got = append(got, fmt.Sprint(note.Rule, ":", note.Risk))
			}
		}
		forgelab.Equal(t, fmt.Sprint(c.args, c.unit), got, c.want)
	}
}
