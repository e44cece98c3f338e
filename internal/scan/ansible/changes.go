package ansible

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/ansible/rules"
	"driftbot/internal/text/lazy"
)

// This file reads what a module says about its change. Modules share no format beyond before and after.

var absentStates = []string{"absent", "removed", "absent_from_fstab"}

// action says whether the task would make, edit or remove what it acts on.
func (r *taskResult) action() drift.Action {
	module := r.task.module()
	switch {
	case slices.Contains(absentStates, r.arg("state")) && !slices.Contains(editingModules, module):
		return drift.Delete
	case slices.ContainsFunc(r.Change.Diffs, r.startsFromNothing), r.arg("creates") != "", r.addsAccount():
		return drift.Create
	case !rules.ManagesPackages(module):
		return drift.Update
	}
	packages := r.packageLeaves()
	upgrades := slices.ContainsFunc(packages, func(leaf diff.Leaf) bool { return leaf.Kind != drift.Added })
	if named, _ := object(module, r.Args); named == "" || upgrades || len(packages) == 0 && r.arg("state") == "latest" {
		return drift.Update
	}
	return drift.Create
}

func (r *taskResult) startsFromNothing(d map[string]any) bool {
	before, reported := d["before"]
	if !reported || !diff.IsEmpty(before) {
		return diff.Get(before, "state") == "absent"
	}
	if module := r.task.module(); module == "copy" || module == "template" {
		return d["before_header"] == nil // an empty file has one
	}
	return !diff.IsEmpty(d["after"]) && (!slices.Contains(editingModules, r.task.module()) || rules.Flag(r.Args["create"]))
}

// addsAccount reports whether a user or group is new: those modules return an ID only for one that exists.
func (r *taskResult) addsAccount() bool {
	id, isAccount := map[string]string{"user": "uid", "group": "gid"}[r.task.module()]
	return isAccount && !r.NoLog && !slices.Contains(r.Change.Fields, id)
}

// leaves lists what differs, with the raw values that tell one hidden change from another.
func (r *taskResult) leaves(action drift.Action) []diff.Leaf {
	switch {
	case r.NoLog, r.Change.NoDiff:
		return []diff.Leaf{r.withheldLeaf()}
	case rules.ManagesPackages(r.task.module()):
		return r.packageLeaves()
	}
	leaves := r.leavesOfDiffs(action)
	if len(leaves) == 0 && action != drift.Delete {
		return r.wantedState()
	}
	return leaves
}

// leavesOfDiffs leaves out their headers, which hold temporary paths.
func (r *taskResult) leavesOfDiffs(action drift.Action) []diff.Leaf {
	return pie.Flat(pie.Map(r.Change.Diffs, func(d map[string]any) []diff.Leaf { return r.diffLeaves(d, action) }))
}

// unreadable are the keys that stand in for the text of a binary or large file.
var unreadable = []string{"src_binary", "dst_binary", "src_larger", "dst_larger"}

func (r *taskResult) diffLeaves(d map[string]any, action drift.Action) []diff.Leaf {
	if slices.ContainsFunc(unreadable, func(key string) bool { return d[key] != nil }) {
		return []diff.Leaf{r.checksumLeaf()}
	}
	before, after := sidesOf(d)
	return diff.Compare(diff.Input{
		Before: before, After: after, Sensitive: map[string]any{content: r.writesSecret()},
		ExactText: action == drift.Create, // every key of a new document is new, which says nothing
	})
}

// content is the attribute that holds a file's text.
const content = "content"

func sidesOf(d map[string]any) (before, after map[string]any) {
	if d["after"] == nil {
		return attributesOf(d["before"]), attributesOf(d["prepared"])
	}
	return attributesOf(d["before"]), attributesOf(d["after"])
}

func attributesOf(side any) map[string]any {
	attributes, isMap := side.(map[string]any)
	if !isMap {
		return map[string]any{content: side}
	}
	// A folder's listing and a file's times differ from run to run, and its path from host to host.
	attributes = maps.Clone(attributes)
	for _, key := range []string{"path", "path_content", "atime", "mtime"} {
		delete(attributes, key)
	}
	return attributes
}

var secretFile = lazy.Match(`(?i)(\.(key|pem|p12|pfx|jks|keytab)|[/.]env|/g?shadow|/id_[a-z0-9]+|_key|\.netrc|\.pgpass|\.my\.cnf|/kubeconfig|\.kube/config)$` +
	`|(passw|secret|token|credential)[^/]*$|/(secrets?|private)/[^/]+$`)

// writesSecret reports whether the file's name, or where its text comes from, says that it holds a secret.
func (r *taskResult) writesSecret() bool {
	file, _ := object(r.task.module(), r.Args)
	return secretFile(file) || r.hidesItems() || mayYieldSecret(r.task.Inputs)
}

// wantedState describes the change of a module that gives no diff, such as service.
func (r *taskResult) wantedState() []diff.Leaf {
	now := map[string]any{}
	if unit := r.Change.Unit; unit["ActiveState"] != "" {
		now["state"], now["enabled"] = "stopped", strings.HasPrefix(unit["UnitFileState"], "enabled")
		if unit["UnitFileState"] == "masked" {
			now["masked"] = true
		}
		if strings.HasPrefix(unit["ActiveState"], "activ") {
			now["state"] = "started"
		}
	}
	var leaves []diff.Leaf
	for _, name := range []string{"enabled", "masked", "state"} {
		wanted := r.Args[name]
		if name != "state" && wanted != nil {
			wanted = rules.Flag(wanted)
		}
		if !diff.IsEmpty(wanted) && wanted != "present" && diff.Text(wanted) != diff.Text(now[name]) {
			leaves = append(leaves, diff.Leaf{Path: diff.Path{diff.Key(name)}, Kind: drift.Modified, Before: now[name], After: wanted})
		}
	}
	return leaves
}

var (
	// aptStep is a line of apt's simulation. A version in square brackets is the one that is installed.
	aptStep = regexp.MustCompile(`(?m)^(Inst|Remv|Purg) (\S+)( \[)?`)
	dnfStep = regexp.MustCompile(`(?m)^(Installed|Removed): (\S+?)-[^-\s]+-[^-\s]+$`)
)

// packageLeaves lists the packages that would come, go or change, dependencies
// too. It leaves versions out, or each new release would be a new finding.
func (r *taskResult) packageLeaves() []diff.Leaf {
	kinds := map[string]drift.ChangeKind{}
	for _, step := range append(aptStep.FindAllStringSubmatch(r.Change.Output, -1), dnfStep.FindAllStringSubmatch(r.Change.Output, -1)...) {
		kind, installs := drift.Removed, strings.HasPrefix(step[1], "Inst")
		if kinds[step[2]] != "" || installs && strings.HasSuffix(step[0], "[") {
			kind = drift.Modified
		} else if installs {
			kind = drift.Added
		}
		kinds[step[2]] = kind
	}
	var leaves []diff.Leaf
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		leaves = append(leaves, diff.Leaf{Path: diff.Path{diff.Key("package"), diff.Key(name)}, Kind: kinds[name]})
	}
	return leaves
}
