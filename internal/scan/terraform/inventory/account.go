package inventory

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/scan/terraform/provider"
	"driftbot/internal/text/prose"
)

// This file makes an account's report: what it has, and what was not looked at.

// An Account is the evidence of one search.
type Account struct {
	// Access is one stack's way into it.
	Access
	cloud    *catalog.Cloud
	holdings *holdings
	log      assess.Log
	// secrets are those of the stacks.
	secrets *redact.Secrets
	// unread names the targets whose states were not read. With any, nothing was listed.
	unread   []string
	listings []*listing
}

// Secrets implements assess.Evidence.
func (a *Account) Secrets(secrets *redact.Secrets) {
	secrets.AddAll(a.secrets)
	for _, l := range a.listings {
		for _, e := range inNoCodeAmong(l.entries) {
			pie.Each(diff.MarkedParts(e.values, l.schema.Marks(e.values)), secrets.AddValue)
		}
	}
}

// Describe implements assess.Evidence.
func (a *Account) Describe(out *assess.Builder) error {
	if len(a.unread) > 0 {
		out.Incomplete("The account was not searched, since not every state of the repository was read.")
		out.Gap(drift.Gap{
			What: drift.Unmanaged, Inside: true,
			Why: "The account was not searched, since a state of " + prose.Names(a.unread, 5) + " was not read, and may hold anything in it.",
		})
		return nil
	}
	out.ReadsLogs(a.log)
	d := newDescription(a, out)
	counts := map[string]drift.Count{}
	for _, l := range a.listings {
		count := counts[l.kind.Type]
		count.Type = l.kind.Type
		for _, e := range l.entries {
			if e.standing == inCode {
				count.InCode++
			} else if d.add(e) {
				count.InNoCode++
			}
		}
		if count.InCode+count.InNoCode > 0 {
			counts[l.kind.Type] = count
		}
	}
	out.Counted(pie.Map(slices.Sorted(maps.Keys(counts)), func(name string) drift.Count { return counts[name] }))
	a.noteCoverage(out)
	return nil
}

// noteCoverage names each list that was whole, so that a finding from any other does not end.
func (a *Account) noteCoverage(out *assess.Builder) {
	var searched, regions []string
	byRegion := pie.GroupBy(a.listings, func(l *listing) string { return l.region })
	for _, region := range slices.Sorted(maps.Keys(byRegion)) {
		whole := pie.Filter(byRegion[region], func(l *listing) bool { return l.err == nil })
		if region != "" {
			regions = append(regions, region)
		}
		if region != "" && len(whole) == len(byRegion[region]) {
			searched = append(searched, addressOf("*", "*", region))
			continue
		}
		searched = append(searched, pie.Map(whole, func(l *listing) string { return addressOf(l.kind.Type, "*", region) })...)
	}
	out.Gap(drift.Gap{
		What: drift.Unmanaged, Inside: true, Besides: searched,
		Why: "The search knows " + prose.Count(len(a.cloud.Kinds), "type") + ", and looked in " + prose.Names(regions, 20) + ". It sees no other type or region.",
	})
	for _, l := range a.listings {
		if l.lacksTags {
			out.NotChecked("tags", "They cannot be read, so what a service made or another team owns may be reported.")
		}
		if l.mayLackReported {
			out.NotChecked(l.kind.Type, "Their list leaves out any that may not be read. Only `run`, or a scan after `fetch`, ends such a finding.")
		}
		if l.err != nil {
			out.Gap(drift.Gap{What: l.kind.Type, Inside: true, Why: a.whyNotWhole(l.err)})
		}
	}
	// A list that is missing makes no finding less true.
	if !out.HasFindings() && slices.ContainsFunc(a.listings, func(l *listing) bool { return l.err != nil }) {
		out.Incomplete("Some types were not listed whole.")
	}
}

// whyNotWhole takes only a request's name from the error, which may hold a secret and differ at every run.
func (a *Account) whyNotWhole(err error) prose.Text {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "Listing them took too long, or the run's deadline came first."
	case errors.Is(err, errNotStarted):
		return "The provider did not start for a region. Check `inventory.regions`, and that the stack's credentials last for a whole sweep."
	case errors.Is(err, errElsewhere):
		return "The provider has `" + prose.Text(a.cloud.Endpoints) + "` of its own, and none for their service."
	case errors.Is(err, provider.ErrUnsupported):
		return "The stack's provider is too old to list them."
	case errors.Is(err, provider.ErrCutShort):
		return "There are too many to look at them all. Leave some out with `inventory.owned_elsewhere`."
	case errors.Is(err, provider.ErrNoAnswer):
		return "The provider crashed on them."
	}
	request := prose.Text("A request")
	if call := a.cloud.Call.FindStringSubmatch(err.Error()); call != nil {
		request = "The request " + prose.Quote(call[1])
	}
	if a.cloud.Denied.MatchString(err.Error()) {
		return request + " is denied."
	}
	return request + " failed."
}
