package ansible

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/ansible/rules"
)

// This file gives a change that shows no value the raw ones that a keyed fingerprint is made from.
// They must be the same on the next run, and a leaf with them is always marked, since even a checksum gives a weak secret away.

func hiddenLeaf(name string, before, after any) diff.Leaf {
	return diff.Leaf{Path: diff.Path{diff.Key(name)}, Kind: drift.Modified, Sensitive: true, Before: before, After: after}
}

// checksumLeaf stands for a file whose text Ansible does not give.
func (r *taskResult) checksumLeaf() diff.Leaf {
	return hiddenLeaf(content, strings.Join(r.evidence.Found, " "), strings.Join(r.evidence.Wanted, " "))
}

// withheldLeaf stands for the whole change of a task with no_log or diff: false.
func (r *taskResult) withheldLeaf() diff.Leaf {
	files := r.checksumLeaf()
	before, after := []any{files.Before}, []any{files.After, r.steadyArgs()}
	for _, d := range slices.Concat(r.evidence.Diffs, r.Change.Diffs) {
		older, newer := sidesOf(d)
		before, after = append(before, older), append(after, newer)
	}
	return hiddenLeaf("result", before, after)
}

// unseenValues decide what applying does when the module gives no diff of it.
func (r *taskResult) unseenValues(action drift.Action) []string {
	if len(r.leavesOfDiffs(action)) > 0 && !rules.ManagesPackages(r.task.module()) {
		return nil
	}
	return slices.Concat([]string{diff.Canonical(r.steadyArgs())}, r.evidence.Found, r.evidence.Wanted)
}

func (r *taskResult) steadyArgs() map[string]any {
	args := map[string]any{}
	maps.Copy(args, r.Args)
	maps.Copy(args, r.task.steadyArgs)
	return args
}

// varyingNames lists the functions and variables whose value is new on every run.
func (run *recording) varyingNames() []string {
	names := []string{"now", "strftime", "date", "date_time", "ansible_date_time", "random", "random_string", "shuffle"}
	for _, t := range run.tasks {
		if strings.HasSuffix(t.module(), "tempfile") && t.Register != "" {
			names = append(names, t.Register)
		}
	}
	return names
}

var randomSalt = regexp.MustCompile(`password_hash\s*(\(\s*['"]\w+['"]\s*\)|[^(\s])`)

// steadyArguments gives each argument that is new on every run as it is written, with the values of the other variables that it reads.
func (run *recording) steadyArguments(t *task, definitions map[string]string, varying []string) map[string]any {
	isVarying := func(name string) bool { return slices.Contains(varying, name) }
	steady := map[string]any{}
	for argument, written := range t.Written {
		source := expressionsIn(diff.Scalars(written)...)
		names := reads(source, definitions)
		if !slices.ContainsFunc(names, isVarying) && !randomSalt.MatchString(source) {
			continue
		}
		parts := []any{written}
		for _, name := range names {
			// A fact that is set from the time is among the variables of a later play.
			if !slices.ContainsFunc(reads(name, definitions), isVarying) {
				parts = append(parts, strings.Join(run.variables.valuesOf(name), "\n"))
			}
		}
		steady[argument] = parts
	}
	return steady
}
