package record

import (
	"maps"
	"slices"

	"driftbot/internal/drift"
)

// This file carries an issue over to a driftbot that judges the same drift differently.

// Rejudged is a record as it would stand had the new driftbot written it.
type Rejudged struct {
	Record   Record
	Approved Approvals
	// Revealed are the findings of a kind that the earlier driftbot could not see.
	Revealed []drift.Item
}

// Rejudge gives each finding the form that it has in the report, with its ticks and holds, as long as it is the change that people saw.
func (r Record) Rejudge(report drift.Report, approved Approvals) Rejudged {
	if r.Report.Judgement >= report.Judgement || len(r.Report.Items) == 0 || !report.HasFindings() {
		return Rejudged{Record: r, Approved: approved}
	}
	j := rejudging{Rejudged: Rejudged{Record: r, Approved: maps.Clone(approved)}, old: r, decided: r.decided(approved)}
	j.Record.Report.Items = slices.Clone(r.Report.Items)
	j.Record.Holds = slices.Clone(r.Holds)
	j.Record.Later = maps.Clone(r.Later)
	j.takeUnlisted(j.takeListed(report.Findings()))
	drift.SortItems(j.Record.Report.Items)
	return j.Rejudged
}

type rejudging struct {
	Rejudged
	old Record
	// decided is by the old fingerprint, and has the items that had no row under leftOutKey.
	decided map[string]decision
}

// A decision is the boxes that an item had, and the rules among them that were approved.
type decision struct {
	boxes    []drift.Box
	approved []string
}

func (r Record) decided(a Approvals) map[string]decision {
	decided := map[string]decision{}
	if r.LeftOut.Digest != "" && a[r.LeftOut.Digest] {
		decided[leftOutKey] = decision{[]drift.Box{}, []string{reviewed}}
	}
	spelled := maps.Clone(a)
	if r.LeftOut.Digest != "" {
		spelled.spellOut(a, r, r.Report.Items)
	}
	asked := r.askedAbout()
	rows := slices.Concat(drift.Groups(r.Active()), drift.Groups(r.Held()))
	for _, row := range rows {
		boxes := questionsOf(row.Items[0])
		if !asked[row.Key] && !r.IsHeld(row.Items[0]) {
			boxes = nil
		}
		for _, item := range row.Items {
			rules := slices.DeleteFunc(rulesOf(item), func(rule string) bool { return !spelled[approval(item, rule)] })
			decided[item.Fingerprint()] = decision{append([]drift.Box{}, boxes...), rules}
		}
	}
	return decided
}

// takeListed replaces the record's items, and returns the findings that it has none for.
func (j *rejudging) takeListed(findings []drift.Item) (unlisted []drift.Item) {
	listed := map[string][]int{}
	for at, old := range j.old.Report.Items {
		listed[old.ID()] = append(listed[old.ID()], at)
	}
	for _, item := range findings {
		if len(listed[item.ID()]) == 0 {
			unlisted = append(unlisted, item)
		}
		for _, at := range listed[item.ID()] {
			old := j.old.Report.Items[at]
			if !old.SharesPlace(item) || !item.Restates(old) {
				continue
			}
			restated := item
			if old.HostsHash() != item.HostsHash() && old.NamesAllHosts() {
				restated = item.OnHosts(drift.Without(old.Hosts, drift.Without(old.Hosts, item.Hosts)))
			}
			j.replace(at, j.inherit(restated, old.Fingerprint()))
		}
	}
	return unlisted
}

// replace puts the item in the place of the old one. On several hosts, what read as one change may now read as two.
func (j *rejudging) replace(at int, item drift.Item) {
	old := j.old.Report.Items[at]
	if j.Record.Report.Items[at].Seal() == old.Seal() {
		j.Record.Report.Items[at] = item
	} else {
		j.Record.Report.Items = append(j.Record.Report.Items, item)
	}
	for h, hold := range j.old.Holds {
		if !hold.Touches(old) {
			continue
		}
		if moved := hold.restated(old, item); j.Record.Holds[h].Fingerprint == hold.Fingerprint {
			j.Record.Holds[h] = moved
		} else {
			j.Record.Holds = append(j.Record.Holds, moved)
		}
	}
}

func (h Hold) restated(old, item drift.Item) Hold {
	h.Risk = drift.MaxRisk(h.Risk, item.Risk)
	if h.Fits(old) {
		h.Attributes = nil
	}
	h.Attributes = slices.Clone(h.Attributes)
	for at, attribute := range h.Attributes {
		if i := slices.IndexFunc(item.Changes, func(c drift.Change) bool { return c.Path == attribute.Path }); i >= 0 {
			h.Attributes[at].Seal = item.Changes[i].Seal()
		}
	}
	return h.Pinned(item)
}

// inherit gives the item what was decided about its old form.
func (j *rejudging) inherit(item drift.Item, old string) drift.Item {
	decided := j.decided[old]
	joinsOthers := len(decided.boxes) > 0 && len(Decisions(item)) == 0 // and would clear their tick
	if len(decided.approved) > 0 || joinsOthers {
		item.Boxes = decided.boxes
	}
	for _, rule := range decided.approved {
		j.Approved[approval(item, rule)] = true
	}
	if comment, noted := j.old.Later[old]; noted {
		j.Record.Later[item.Fingerprint()] = comment
	}
	return item
}

// takeUnlisted lists the findings that had no room. The issue never showed their values, so their IDs have to do.
func (j *rejudging) takeUnlisted(findings []drift.Item) {
	out := &j.Record.LeftOut
	remembered, _ := out.remembered()
	folded := j.old.foldedRows()
	taken := map[string]bool{}
	for _, item := range findings {
		switch {
		case remembered[shortID(item)] > 0:
			taken[shortID(item)] = true
			item = j.inherit(item, standsFor(item, folded))
		case item.OpensIssue && j.old.Clean == nil:
			j.Revealed = append(j.Revealed, item)
		case out.Unknown > 0:
			out.Unknown--
			item = j.inherit(item, standsFor(item, folded))
		default:
			continue
		}
		j.Record.Report.Items = append(j.Record.Report.Items, item)
	}
	var known []byte
	for entry := range slices.Chunk(out.Known, knownSize) {
		if len(entry) == knownSize && !taken[string(entry[:knownID])] {
			known = append(known, entry...)
		}
	}
	out.Known = known
	delete(j.Approved, out.Digest) // each finding now has its own approvals
}

// standsFor returns the key of the decision about a finding that was not listed.
func standsFor(item drift.Item, folded []drift.Group) string {
	for _, row := range folded {
		if first := row.Items[0]; first.Family == item.Family && item.Restates(first) {
			return first.Fingerprint()
		}
	}
	return leftOutKey
}
