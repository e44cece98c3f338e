package triage

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

// This file keeps a finding until a scan has looked at it and seen it gone.

// A coverage is what one scan looked at.
type coverage struct {
	report drift.Report
	hosts  map[string]bool
	// found has the places of the findings, and ignored the addresses that the configuration hides.
	found   map[itemOnHost]bool
	ignored map[string]bool
}

type itemOnHost struct{ id, host string }

func coverageOf(report drift.Report, findings []drift.Item) coverage {
	c := coverage{report: report, hosts: map[string]bool{}, found: map[itemOnHost]bool{}, ignored: map[string]bool{}}
	for _, host := range report.Hosts {
		c.hosts[host] = true
	}
	for _, item := range findings {
		id := item.ID()
		c.found[itemOnHost{id, ""}] = true
		for _, host := range item.Hosts {
			c.found[itemOnHost{id, host}] = true
		}
	}
	for _, ignored := range report.Ignored {
		c.ignored[ignored.Address] = c.ignored[ignored.Address] || len(ignored.Hosts)+len(ignored.Attributes) == 0
	}
	return c
}

// missed lists the item's places at which the scan would not have seen it.
func (c coverage) missed(item drift.Item) []string {
	id := item.ID()
	if c.ignored[item.Address] || !item.NamesAllHosts() && c.found[itemOnHost{id, ""}] {
		return nil
	}
	if item.Probe && c.report.Path == "" || c.report.OmitsSearch(item) {
		return item.Places()
	}
	gaps := pie.Filter(c.report.NotChecked, func(g drift.Gap) bool { return g.Hides(item, "") || slices.Contains(item.Hosts, g.What) })
	if !item.NamesAllHosts() && (len(gaps) > 0 || !c.report.Status.Complete()) { // it may be on a host whose name was cut
		return item.Hosts
	}
	return pie.FilterNot(item.Places(), func(host string) bool {
		hidden := slices.ContainsFunc(gaps, func(gap drift.Gap) bool { return gap.Hides(item, host) })
		return c.found[itemOnHost{id, host}] || !hidden && c.reached(host)
	})
}

func (c coverage) reached(host string) bool {
	if host == "" || len(c.hosts) == 0 {
		return c.report.Status.Complete()
	}
	return c.hosts[host] && c.report.Status != drift.Failed
}

// withUnchecked returns the scan's findings, and the known ones that it did not look at. When it found nothing
// and missed every listed one, the record's count of the others still holds, and keepsLeftOut is set.
func withUnchecked(report drift.Report, known record.Record) (findings []drift.Item, keepsLeftOut bool) {
	findings = report.Findings()
	if known.Clean != nil || len(known.Report.Items) == 0 {
		return findings, false
	}
	findings = pie.FilterNot(findings, func(item drift.Item) bool { return looksMilderForAGap(item, report, known) })
	c := coverageOf(report, findings)
	findings = c.keep(findings, known.Report.Items)
	if !report.HasFindings() && len(findings) == len(known.Report.Items) {
		return findings, true
	}
	return c.keep(findings, known.StandIns(findings, report.NotChecked)), false
}

// looksMilderForAGap reports whether an object in no code has a lower risk than is known, in a scan that could not see all its parts.
func looksMilderForAGap(item drift.Item, report drift.Report, known record.Record) bool {
	isAboutIt := func(gap drift.Gap) bool { return gap.What == item.Address && !gap.Inside }
	wasRiskier := func(was drift.Item) bool { return was.ID() == item.ID() && was.Risk.Rank() > item.Risk.Rank() }
	return item.Within == drift.Unmanaged && slices.ContainsFunc(report.NotChecked, isAboutIt) && slices.ContainsFunc(known.Report.Items, wasRiskier)
}

// keep adds to the findings what the scan missed of the known ones.
func (c coverage) keep(findings, known []drift.Item) []drift.Item {
	position := map[string]int{}
	for at, item := range findings {
		position[item.Fingerprint()] = at
	}
	for _, item := range known {
		missed := c.missed(item)
		at, isFound := position[item.Fingerprint()]
		if isFound && len(item.Hosts) > 0 { // other hidden values are another change, though it reads the same
			isFound = !item.Keyed.Contradicts(findings[at].Keyed) && !findings[at].Keyed.Contradicts(item.Keyed)
		}
		switch {
		case len(missed) == 0:
		case isFound && len(item.Hosts) > 0:
			findings[at] = findings[at].OnHosts(drift.SortedSet(slices.Concat(findings[at].Hosts, missed)))
			findings[at].UncheckedOn = pie.Top(missed, drift.MostNames)
		case !isFound:
			if len(item.Hosts) > 0 && item.NamesAllHosts() {
				item = item.OnHosts(missed)
			}
			item.Unchecked = true
			item.UncheckedOn = nil
			findings = append(findings, item)
		}
	}
	drift.SortItems(findings)
	return findings
}

// uncheckedDigest sums up which of the listed findings are unchecked among these.
func uncheckedDigest(findings []drift.Item, known record.Record) string {
	isListed := map[string]bool{}
	for _, item := range known.Report.Items {
		isListed[item.Fingerprint()] = true
	}
	var parts []string
	for _, item := range findings {
		if item.Address == record.UnlistedAddress { // it takes on the hosts of what is left out, which the record has already
			item = item.OnHosts(drift.Without(item.Hosts, known.LeftOut.Hosts))
		}
		if (item.Unchecked || len(item.UncheckedOn) > 0) && isListed[item.Fingerprint()] {
			parts = append(parts, item.Fingerprint(), item.HostsHash())
		}
	}
	return drift.Hash(parts...)
}

// emptyScan stands for the scan of a target that nothing lists any more. It has looked at nothing.
func emptyScan(shown drift.Report, listed drift.Context) *drift.Report {
	report := drift.Report{Target: shown.Target, Commit: shown.Commit, Status: drift.Clean, Context: shown.Context}
	report.Engine = shown.Engine //nolint:forbidigo // it is only passed on
	report.ScannedAt = listed.ScannedAt
	const why = "Nothing lists it any more, and its code is still there. List it in `.driftbot.yaml`, or put it in `discover.exclude`."
	report.NotChecked = []drift.Gap{{What: "the target", Wide: true, Why: why}}
	return &report
}
