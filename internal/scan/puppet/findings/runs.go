package findings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/safety"
	"driftbot/internal/scan/puppet/agentrun"
	"driftbot/internal/scan/puppet/rubydata"
)

// Ran records what a node's last run found on the host.
func (f *Fleet) Ran(run agentrun.Run) {
	f.Puppet(run.Version)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if run.Trouble != "" {
		add(f.problems, rubydata.Explain(run.Trouble, run.Node), run.Node)
	}
	if run.Trouble == "" || len(run.Resources) > 0 {
		f.seen[run.Node] = true
	}
	starts := set{}
	for _, r := range run.Resources {
		switch {
		case r.Failure != "":
			add(f.problems, fmt.Sprintf("%s failed: %s", r.Ref(), rubydata.Explain(r.Failure, run.Node)), run.Node)
			add(f.gaps, "The agent failed on it.", r.Ref())
		case r.Skipped:
			add(f.gaps, "The agent skipped it, for a failed dependency, a schedule or a tag filter.", r.Ref())
		}
		if r.Type == "Notify" { // it is out of sync on every run
			continue
		}
		if len(r.Pending) > 0 {
			pending := entryOf(r, r.Pending)
			starts[r.Ref()] = diff.Get(pending.subject.After, "ensure") == "running"
			f.keep(run.Node, pending)
		}
		if len(r.Corrected) > 0 {
			corrected := entryOf(r, r.Corrected)
			corrected.subject.Observed, corrected.subject.Item.Detail = true, "Puppet has already put it back"
			f.keep(run.Node, corrected)
		}
	}
	for _, ref := range run.Refreshed {
		effect := drift.Run
		if starts[ref] {
			effect = drift.Start
		} else if strings.HasPrefix(ref, "Service[") {
			effect = drift.Restart
		}
		f.keepRefresh(run.Node, ref, effect, nil) // a report has no relationships
	}
}

var checksum = regexp.MustCompile(`^\{\w+\}`)

func entryOf(r agentrun.Resource, events []agentrun.Event) *entry {
	before, after := map[string]any{}, map[string]any{}
	e := &entry{subject: safety.Subject{
		Item: drift.Item{Address: r.Ref(), Action: drift.Update, File: r.File, Line: r.Line},
		Type: r.Type, Before: before, After: after, Puppet: safety.PuppetFacts{Name: r.Title, Acts: true},
	}}
	s := &e.subject
	for _, event := range events {
		leaf := diff.Leaf{
			Path: diff.Path{diff.Key(event.Property)}, Kind: drift.Modified, Sensitive: event.Redacted, Cause: drift.Unknown,
			Before: single(event.Before), After: single(event.After),
		}
		if event.Corrective { // the agent remembers that it had set the wanted value before
			leaf.Cause = drift.Outside
		}
		switch {
		case r.Type == "Exec":
			leaf.Before, leaf.After, s.Item.Detail = nil, nil, "would run"
		case event.Property == "content" || checksum.MatchString(diff.Text(leaf.Before)):
			// The values are checksums, and the checksum of a short secret gives it away.
			leaf.Before, leaf.After = sidesOf(event.Hunks)
			e.hunks = event.Hunks
		case event.Property == "ensure" && (isAbsent(leaf.After) || strings.HasSuffix(event.Name, "_removed")):
			s.Item.Action = drift.Delete
		case event.Property == "ensure" && (isAbsent(leaf.Before) || strings.HasSuffix(event.Name, "_created")):
			s.Item.Action = drift.Create
		}
		before[event.Property], after[event.Property] = leaf.Before, leaf.After
		s.Leaves = append(s.Leaves, leaf)
	}
	return e
}

func isAbsent(ensure any) bool {
	return slices.Contains([]string{"absent", "purged"}, diff.Text(ensure))
}

func single(value any) any {
	if list, isList := value.([]any); isList && len(list) == 1 {
		return list[0]
	}
	return value
}

// sidesOf returns the old and the new lines of a unified diff, so that redaction can judge them as it does any text.
func sidesOf(hunks string) (before, after string) {
	var older, newer strings.Builder
	for line := range strings.Lines(hunks) {
		if line[0] == '@' || line[0] == '\\' {
			continue
		}
		if line[0] != '+' {
			older.WriteString(line[1:])
		}
		if line[0] != '-' {
			newer.WriteString(line[1:])
		}
	}
	return older.String(), newer.String()
}
