package assess

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/text/glob"
	"driftbot/internal/text/prose"
	"driftbot/internal/text/when"
)

// This file applies the repository's ignores.

// An ignore is one of the policy's that is about this target.
type ignore struct {
	config.Ignore
	index int
	// literals has the longest plain part of each address. Looking for those first keeps thousands of ignores quick.
	literals []string
	// lines is nil without `matches`.
	lines *regexp.Regexp
}

func ignoresOf(target string, policy Policy) []ignore {
	var own []ignore
	for i, written := range policy.Ignore {
		if !(drift.Share{Filters: written.Target}).Selects(target) {
			continue
		}
		if len(written.Actions) == 0 && written.IsPartial() {
			// Accepting a changed attribute is not accepting that the resource is destroyed for it.
			written.Actions = []drift.Action{drift.Update}
		}
		next := ignore{Ignore: written, index: i, literals: pie.Map(written.Address, glob.LongestLiteral)}
		if written.Matches != "" {
			next.lines = regexp.MustCompile(written.Matches) // the file would not have loaded otherwise
		}
		own = append(own, next)
	}
	return own
}

func (i *ignore) mayName(address string) bool {
	return len(i.literals) == 0 || slices.ContainsFunc(i.literals, func(literal string) bool { return strings.Contains(address, literal) })
}

func (i *ignore) namesHost(host string) bool {
	return len(i.Hosts) == 0 || host != "" && slices.ContainsFunc(i.Hosts, func(pattern string) bool { return glob.Match(pattern, host) })
}

// namesClients reports whether each of them is one of its own. A change by nobody known is not.
func (i *ignore) namesClients(clients []string) bool {
	isOther := func(client string) bool {
		return client == "" || !slices.ContainsFunc(i.By, func(pattern string) bool { return glob.Match(strings.ToLower(pattern), strings.ToLower(client)) })
	}
	return len(i.By) == 0 || len(clients) > 0 && !slices.ContainsFunc(clients, isOther)
}

func (i *ignore) covers(leaf diff.Leaf) bool {
	return (len(i.Attributes) == 0 || slices.ContainsFunc(i.Attributes, leaf.Path.CoveredBy)) &&
		i.namesClients(leaf.By) &&
		(i.lines == nil || leaf.DiffersOnlyIn(i.lines.MatchString))
}

// coversWhole reports whether it applies without a look at the attributes. Of an item that has none, only its client can be asked.
func (i *ignore) coversWhole(s *hazard.Subject) bool {
	asksOnlyClient := len(i.Attributes) == 0 && i.lines == nil
	return !i.IsPartial() || asksOnlyClient && len(s.Leaves) == 0 && i.namesClients(s.Item.ChangedBy.Callers())
}

// ignoresAbout lists those that name the item, on whichever host.
func (b *Builder) ignoresAbout(item drift.Item) []*ignore {
	var about []*ignore
	for at := range b.ignores {
		if i := &b.ignores[at]; i.mayName(item.Address) && b.selects(nil, i.Address, i.Actions, item) {
			about = append(about, i)
		}
	}
	return about
}

// hostsAlike splits the hosts into groups that the same ignores name.
func hostsAlike(hosts []string, ignores []*ignore) [][]string {
	if len(hosts) < 2 || len(ignores) == 0 {
		return [][]string{hosts}
	}
	var groups [][]string
	position := map[string]int{}
	for _, host := range hosts {
		key := ""
		for _, i := range ignores {
			key += strconv.FormatBool(i.namesHost(host))
		}
		if _, known := position[key]; !known {
			position[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[position[key]] = append(groups[position[key]], host)
	}
	return groups
}

// applyIgnores drops ignored attributes, and reports whether anything is left. The finding's hosts are alike.
func (b *Builder) applyIgnores(finding hazard.Finding, ignores []*ignore) bool {
	s := finding.Core()
	for _, i := range ignores {
		kept, dropped := b.sortLeaves(s.Leaves, i)
		if !i.namesHost(s.Item.Places()[0]) || len(dropped) == 0 && !i.coversWhole(s) {
			continue
		}
		first := !b.matched[i.index]
		b.matched[i.index] = true
		if expired(i.Ignore, b.policy.Now) {
			if first {
				b.report.Warnings = append(b.report.Warnings, expiryWarning(b.policy.Ignore[i.index]))
			}
			continue
		}
		entry := drift.Ignored{Address: s.Item.Address, Hosts: i.Hosts, Reason: i.Reason, Attribution: b.attributionFor(s, i)}
		if !i.Until.IsZero() {
			entry.Until = when.Format(i.Until.Time)
		}
		if !s.Observed {
			entry.Action = s.Item.Action
		}
		if len(kept) == 0 {
			whole := b.assess(finding)
			entry.Risk = whole.Risk
			entry.Cause = whole.Cause
			b.report.Ignored = append(b.report.Ignored, entry)
			return false
		}
		entry.Attributes = dropped
		entry.Cause = CauseOf(pie.Filter(s.Leaves, i.covers))
		b.report.Ignored = append(b.report.Ignored, entry)
		s.Leaves = kept
		if len(i.By) > 0 {
			s.Item.ChangedBy = whoIsLeft(s.Item.ChangedBy, kept)
		}
	}
	return true
}

// AddAlongside records a change that an apply makes because of its folder. If an ignore covers any of it, all of it counts as ignored.
func (b *Builder) AddAlongside(item drift.Item, leaves []diff.Leaf) {
	b.names.maskItem(&item)
	b.report.Alongside = append(b.report.Alongside, item)
	for _, i := range b.ignoresAbout(item) {
		kept, dropped := b.sortLeaves(leaves, i)
		if !i.namesHost("") || expired(i.Ignore, b.policy.Now) || i.IsPartial() && len(dropped) == 0 {
			continue
		}
		entry := drift.Ignored{Address: item.Address, Reason: i.Reason, Action: item.Action, Risk: drift.Low}
		if len(kept) > 0 {
			entry.Attributes = dropped
		}
		b.report.Ignored = append(b.report.Ignored, entry)
	}
}

// whoIsLeft names no client all of whose changes are ignored.
func whoIsLeft(last drift.ChangedBy, kept []diff.Leaf) drift.ChangedBy {
	var left drift.ChangedBy
	for _, leaf := range kept {
		if slices.Contains(leaf.By, last.Who) {
			return last
		}
		if len(leaf.By) > 0 {
			left.Who = leaf.By[0]
		}
	}
	return left
}

// sortLeaves returns the leaves that the ignore does not cover, and the paths of the others. One of a whole item keeps none.
func (b *Builder) sortLeaves(leaves []diff.Leaf, i *ignore) (kept []diff.Leaf, dropped []string) {
	if !i.IsPartial() {
		return nil, nil
	}
	for _, leaf := range leaves {
		if i.covers(leaf) {
			dropped = append(dropped, b.names.redactor.Path(leaf.Path))
		} else {
			kept = append(kept, leaf)
		}
	}
	return kept, dropped
}

// IgnoreWarnings names the ignores that matched nothing. Only a run that saw
// every target can call one unused; any run can see that it has expired.
func IgnoreWarnings(policy Policy, matched map[int]bool, sawEverything bool) []prose.Text {
	var warnings []prose.Text
	for i, ignore := range policy.Ignore {
		switch {
		case matched[i]:
		case expired(ignore, policy.Now):
			warnings = append(warnings, expiryWarning(ignore))
		case sawEverything:
			warnings = append(warnings, describe(ignore)+" matches nothing. Correct it, or remove it if the drift is gone for good.")
		}
	}
	return warnings
}

func expired(ignore config.Ignore, now time.Time) bool {
	return !ignore.Until.IsZero() && !now.Before(ignore.Until.Time)
}

func expiryWarning(ignore config.Ignore) prose.Text {
	return describe(ignore) + " expired on " + prose.Date(ignore.Until.Time) + ". Extend it or remove it."
}

func describe(ignore config.Ignore) prose.Text {
	what := slices.Concat(ignore.Address, ignore.Attributes, ignore.Hosts)
	for _, action := range ignore.Actions {
		what = append(what, string(action))
	}
	if len(ignore.By) > 0 {
		what = append(what, "by "+strings.Join(ignore.By, ", "))
	}
	if ignore.Matches != "" {
		what = append(what, "matches "+ignore.Matches)
	}
	return "The ignore for " + prose.Quote(strings.Join(what, " "))
}
