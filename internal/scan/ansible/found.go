package ansible

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/ansible/rules"
)

// This file gathers what a check run has learned of the host as it is now.

var (
	// idLine is what the program id prints, and idName one of the names in it.
	idLine = regexp.MustCompile(`\buid=(\d+)\S* gid=(.*)`)
	idName = regexp.MustCompile(`\(([^)]+)\)`)
)

func (r *taskResult) found() rules.Found {
	found := rules.Found{Mode: r.evidence.Mode, Stopped: r.isStopped()}
	found.Text[diff.Was] = r.evidence.Text
	for _, d := range slices.Concat(r.evidence.Diffs, r.Change.Diffs) {
		before, after := sidesOf(d)
		found.Text[diff.Was] += diff.Text(before[content])
		found.Text[diff.WillBe] += diff.Text(after[content])
	}
	id := idLine.FindStringSubmatch(r.evidence.Account)
	if id == nil {
		return found
	}
	found.UID = id[1]
	for _, name := range idName.FindAllStringSubmatch(id[2], -1) {
		if !slices.Contains(found.Groups, name[1]) {
			found.Groups = append(found.Groups, name[1])
		}
	}
	return found
}

// isStopped goes by systemd's word. Without that, a change can only mean a start if the task asks for nothing else.
func (r *taskResult) isStopped() bool {
	state := r.Change.Unit["ActiveState"]
	if state != "" {
		return state == "inactive" || state == "failed"
	}
	moduleChanged := len(r.task.ChangedWhen) == 0 || r.Verdict.Changed
	return moduleChanged && r.arg("state") == "started" && cmp.Or(r.arg("enabled"), r.arg("masked")) == ""
}

// asItIs returns the attributes that were found on the host.
func (r *taskResult) asItIs(found rules.Found) any {
	for _, d := range r.Change.Diffs {
		attributes, isMap := d["before"].(map[string]any)
		if isMap {
			return attributes
		}
	}
	if len(found.Groups) == 0 || r.NoLog {
		return nil
	}
	return map[string]any{"groups": pie.Map(found.Groups, func(group string) any { return group })}
}
