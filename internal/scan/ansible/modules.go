package ansible

import (
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/ansible/rules"
)

// This file holds what the engine knows about particular modules.

var (
	// inventoryModules report a change whenever they run, though they touch only the run's own inventory.
	inventoryModules = strings.Fields(`add_host group_by`)
	// passiveModules change nothing on any host, in check mode or out of it.
	passiveModules = append(strings.Fields(`assert debug fail find gather_facts getent import_role include include_role include_tasks include_vars
		meta pause ping set_fact set_stats setup slurp stat validate_argument_spec wait_for wait_for_connection`), inventoryModules...)
	// harmlessModules and probeModules are those that check_mode: false may take out of check mode: see guards.py.
	harmlessModules = slices.Concat(passiveModules, []string{"tempfile", "win_tempfile"})
	probeModules    = slices.Concat(rules.CommandModules, []string{"uri", "win_uri"})
	// editingModules change part of a file, so their state: absent deletes no file.
	editingModules = strings.Fields(`lineinfile blockinfile replace ini_file xml win_lineinfile`)
)

func (t *task) isPassive() bool {
	module := t.module()
	return slices.Contains(passiveModules, module) || strings.HasSuffix(module, "_facts") || strings.HasSuffix(module, "_info")
}

// isInclude reports whether the task brings in others as the play runs.
func (t *task) isInclude() bool {
	return slices.Contains([]string{"include", "include_tasks", "include_role"}, t.module())
}

// canDrift reports whether the task, or one that it includes, can report a change.
func (t *task) canDrift() bool {
	return !t.isPassive() || t.isInclude() || len(t.ChangedWhen) > 0 && !t.changedWhenIs("false")
}

func (t *task) changedWhenIs(constant string) bool {
	return len(t.ChangedWhen) == 1 && strings.EqualFold(t.ChangedWhen[0], constant)
}

// endsEarly reports whether the task can end a play, a batch or a role for a host.
func (t *task) endsEarly() bool {
	return t.module() == "meta" && strings.HasPrefix(t.metaAction(), "end_")
}

func (t *task) metaAction() string { return diff.Text(t.Written["_raw_params"]) }

// asksQuestion reports whether the task is a command whose exit code is an answer that the playbook reads.
func (t *task) asksQuestion() bool {
	conditions := strings.Join(slices.Concat(t.ChangedWhen, t.FailedWhen), " ")
	return t.isCommand() && t.Register != "" && (t.changedWhenIs("false") || slices.Contains(identifier.FindAllString(conditions, -1), "rc"))
}

func (t *task) isCommand() bool { return slices.Contains(rules.CommandModules, t.module()) }

// The arguments that name what a module acts on, in the order in which they are tried.
var (
	pathArguments = []string{"dest", "path", "destfile", "creates", "removes"}
	nameArguments = []string{"name", "pkg", "package", "unit", "service", "user", "dev", "lv", "vg", "device", "filename"}
)

// object returns the file, or the name of the package, user or service, that the arguments are about.
func object(module string, args any) (text string, isPath bool) {
	if slices.Contains(passiveModules, module) { // set_fact's name is any variable
		return "", false
	}
	for _, name := range slices.Concat(pathArguments, nameArguments) {
		text = strings.Join(diff.Scalars(diff.Get(args, name)), ", ")
		if text != "" {
			return text, slices.Contains(pathArguments, name) || name == "name" && strings.HasPrefix(text, "/")
		}
	}
	return "", false
}

// alwaysChanges reports whether the task says that it changes something however the host is.
func (r *taskResult) alwaysChanges() bool {
	if r.Change.gated {
		return false
	}
	if len(r.task.When) > 0 || len(r.task.ChangedWhen) > 0 {
		return len(r.task.When) == 0 && r.task.changedWhenIs("true")
	}
	return r.moduleAlwaysChanges()
}

// moduleAlwaysChanges is alwaysChanges without the task's conditions.
func (r *taskResult) moduleAlwaysChanges() bool {
	switch r.arg("state") {
	case "restarted", "reloaded", "remounted":
		return true
	case "touch":
		return r.arg("modification_time") != "preserve"
	}
	return r.task.module() == "reboot" || r.task.isCommand() && r.arg("creates")+r.arg("removes") == ""
}
