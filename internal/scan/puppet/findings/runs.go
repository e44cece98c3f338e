package findings

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/puppet/agentrun"
	"driftbot/internal/scan/puppet/catalog"
	"driftbot/internal/scan/puppet/rubydata"
	"driftbot/internal/scan/puppet/rules"
)

// Ran records what a node's last run found on the host.
func (f *Fleet) Ran(run agentrun.Run) {
	f.Puppet(run.Version)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	switch {
	case run.Trouble != "":
		add(f.problems, rubydata.Explain(run.Trouble, run.Node), run.Node)
		f.missedNode(run.Node, "Its last run did not check its whole catalog.", runCauses)
	case run.ManagesNothing:
		f.managesNothing(run.Node, "Its last run had no resource to check.", runCauses, nil)
	default:
		f.lookedAt[run.Node] = true
	}
	if run.Trouble == "" || len(run.Resources) > 0 {
		f.seen[run.Node] = true
	}
	starts := set{}
	for _, r := range run.Resources {
		switch {
		case r.Failure != "":
			add(f.problems, fmt.Sprintf("%s failed: %s", r.Ref(), rubydata.Explain(r.Failure, run.Node)), run.Node)
			f.missed(run.Node, "The agent failed on it.", r.Ref())
		case r.Skipped:
			f.missed(run.Node, "The agent skipped it, for a failed dependency, a schedule or a tag filter.", r.Ref())
		}
		if r.Type == "Notify" { // it is out of sync on every run
			continue
		}
		if len(r.Pending) > 0 {
			pending := entryOf(r, r.Pending, f.wantedOf(run, r))
			pending.Path = cmp.Or(f.paths[nodeResource{run.Node, r.Ref()}], pathOf(r))
			starts[r.Ref()] = diff.Get(pending.After, "ensure") == "running"
			f.keep(run.Node, pending)
		}
		if len(r.Corrected) > 0 {
			corrected := entryOf(r, r.Corrected, f.wantedOf(run, r))
			corrected.Observed = true
			corrected.Item.Detail = "Puppet has already put it back"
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

// pathOf returns the file of a resource as far as a report tells it.
func pathOf(r agentrun.Resource) string {
	byTitle := catalog.Resource{Type: r.Type, Title: r.Title}
	return cmp.Or(r.Path, byTitle.Path())
}

var checksum = regexp.MustCompile(`^\{\w+\}`)

// entryOf makes one change of a resource's events. wanted stands for the values that they withhold.
func entryOf(r agentrun.Resource, events []agentrun.Event, wanted string) *entry {
	before, after := map[string]any{}, map[string]any{}
	e := &entry{}
	e.Withheld = map[string]string{}
	e.Item = drift.Item{Address: r.Ref(), Action: drift.Update, File: r.File, Line: r.Line}
	e.Type, e.Before, e.After = r.Type, before, after
	e.Facts = rules.Facts{Name: r.Title, Acts: true, Live: true}
	for _, event := range events {
		leaf := diff.Leaf{
			Path: diff.Path{diff.Key(event.Property)}, Kind: drift.Modified, Sensitive: event.Redacted, Cause: drift.Unknown,
			Before: catalog.Only(event.Before), After: catalog.Only(event.After),
		}
		if event.Redacted {
			e.Withheld[leaf.Path.String()] = wanted
		}
		if event.Corrective { // the agent remembers that it had set the wanted value before
			leaf.Cause = drift.Outside
		}
		switch {
		case r.Type == "Exec":
			leaf.Before, leaf.After = nil, nil
			e.Item.Detail = "would run"
		case event.Property == "content" || checksum.MatchString(diff.Text(leaf.Before)):
			// The values are checksums. They tell one edit from another, but that of a short secret gives it away.
			if event.Hunks == "" {
				e.checksums = append(e.checksums, event.Property)
			} else {
				leaf.SetHunks(event.Hunks)
			}
		case event.Property == "ensure" && (isAbsent(leaf.After) || strings.HasSuffix(event.Name, "_removed")):
			e.Item.Action = drift.Delete
		case event.Property == "ensure" && (isAbsent(leaf.Before) || strings.HasSuffix(event.Name, "_created")):
			e.Item.Action = drift.Create
		}
		if !slices.Contains(e.checksums, event.Property) {
			before[event.Property], after[event.Property] = leaf.Before, leaf.After
		}
		e.Leaves = append(e.Leaves, leaf)
	}
	return e
}

func isAbsent(ensure any) bool {
	return slices.Contains([]string{"absent", "purged"}, diff.Text(ensure))
}
