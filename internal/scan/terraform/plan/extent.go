package plan

import (
	"maps"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// This file works out how much of its stack a plan looked at. A whole plan has an
// entry for every resource, if only "no-op", so one without was left out.

// Log is what the tool printed about how it planned, which the plan does not record.
type Log struct {
	// Targeted means that it warned of -target or -exclude.
	Targeted bool
	// Unrefreshed means that it read no resource.
	Unrefreshed bool
}

// isNarrowed reports whether the tool says that it left a part out.
func (r *reader) isNarrowed() bool {
	p := r.plan
	return len(p.Deferred) > 0 || p.Complete != nil && !*p.Complete || r.source.Log != nil && r.source.Log.Targeted
}

// wouldSayNarrowed is false for a saved plan of OpenTofu, or of Terraform before 1.8.
func (r *reader) wouldSayNarrowed() bool { return r.plan.Complete != nil || r.source.Log != nil }

func (r *reader) hasEntries() bool {
	return len(r.plan.Deferred) > 0 || slices.ContainsFunc(r.plan.Changes, func(c resourceChange) bool { return c.managed() })
}

// isRefreshOnly reports whether the plan read the resources and compared none with the code.
func (r *reader) isRefreshOnly() bool {
	if r.plan.Errored || r.hasEntries() || len(r.plan.plannedAddresses()) > 0 {
		return false
	}
	hasState := len(r.storedAddresses()) > 0
	if len(r.plan.Drift) == 0 { // a -target that matches nothing looks the same
		return hasState && r.wouldSayNarrowed() && !r.isNarrowed()
	}
	// A whole plan has no entry either when the last resource is gone from both the code and the world.
	return hasState || r.plan.Configuration == nil || slices.ContainsFunc(r.plan.Drift, func(c resourceChange) bool { return r.configured[declared(c.Address)] != nil })
}

// isDestroy tells -destroy from code that has lost its resources: only the latter gives a reason for each delete.
func (r *reader) isDestroy() bool {
	unexplained := false
	for i := range r.plan.Changes {
		c := &r.plan.Changes[i]
		if c.managed() && !slices.Equal(c.Change.Actions, []string{"delete"}) {
			return false
		}
		unexplained = unexplained || c.managed() && c.Reason == "" && c.Deposed == "" && r.configured[declared(c.Address)] != nil
	}
	return unexplained && r.plan.FormatVersion >= "1.0"
}

const narrowedMessage = "The plan covers only part of the stack: it was made with -target, or some changes were deferred."

// addExtent names whatever the plan did not look at.
func (r *reader) addExtent() {
	switch {
	case r.refreshOnly:
		r.addRefreshOnlyGaps()
	case r.isDestroy():
		r.out.Gap(drift.Gap{What: "the code", Wide: true, Why: "The plan was made with `-destroy`, which compares no resource with the code."})
	default:
		r.addLeftOut()
	}
	if r.isNarrowed() {
		r.out.Incomplete(narrowedMessage)
	}
	if r.skippedRefresh() {
		r.out.Gap(drift.Gap{
			What: "outside changes", Wide: true, Causes: []drift.Cause{drift.Outside, drift.Both},
			Why: "The plan read no resource, as with `-refresh=false`, so it compared the code only with the state.",
		})
	}
	if r.source.Moved != nil && r.source.Moved.SetsAside() {
		r.addMoved(r.source.Moved)
	} else if r.plan.Applyable && !r.plan.showsAnything() {
		r.out.Incomplete("The plan has something to apply that this driftbot cannot read; upgrade driftbot.")
	}
}

func (r *reader) skippedRefresh() bool {
	kept := func(c resourceChange) bool {
		return c.managed() && c.Change.Importing == nil && (slices.Contains(c.Change.Actions, "no-op") || slices.Contains(c.Change.Actions, "update"))
	}
	return r.source.Log != nil && r.source.Log.Unrefreshed && slices.ContainsFunc(r.plan.Changes, kept)
}

func (p *Plan) showsAnything() bool {
	acts := func(c change) bool { return c.Importing != nil || !slices.Equal(c.Actions, []string{"no-op"}) }
	return len(p.Drift)+len(p.Deferred) > 0 || slices.ContainsFunc(slices.Collect(maps.Values(p.Outputs)), acts) ||
		slices.ContainsFunc(p.Changes, func(c resourceChange) bool { return acts(c.Change) || c.PreviousAddress != "" })
}

func (r *reader) addRefreshOnlyGaps() {
	var evaluated []string
	for name := range r.plan.Outputs {
		evaluated = append(evaluated, "output."+name)
	}
	for _, c := range r.plan.Checks {
		if c.Address.Kind == "check" {
			evaluated = append(evaluated, c.Address.Display)
		}
	}
	r.out.Gap(drift.Gap{
		What: "the code", Wide: true, Besides: evaluated, Causes: []drift.Cause{drift.Code, drift.Both, drift.State, drift.Perpetual, drift.Unknown},
		Why: "The plan was made with `-refresh-only`, which compares the resources only with the state. It cannot see code that has not been applied.",
	})
	// Once a refresh has been applied, the state no longer holds what was deleted.
	known := slices.Concat(r.storedAddresses(), slices.Collect(maps.Keys(r.drift)))
	r.addGaps(r.declaredBesides(known), "It is in the code and not in the state, so there was nothing to refresh.")
}

func (r *reader) addLeftOut() {
	entries := map[string]bool{}
	for i := range r.plan.Changes {
		entries[r.plan.Changes[i].Address] = true
		entries[r.plan.Changes[i].PreviousAddress] = true
	}
	for _, deferred := range r.plan.Deferred {
		entries[deferred.Resource.Address] = true
	}
	hasEntry := func(address string) bool { return entries[address] || r.source.Moved.hides(address) }
	unexplained := slices.DeleteFunc(r.plan.plannedAddresses(), hasEntry)
	leftOut := slices.Concat(unexplained, slices.DeleteFunc(r.storedAddresses(), hasEntry))
	if !r.wouldSayNarrowed() || r.isNarrowed() || !r.hasEntries() {
		leftOut = append(leftOut, r.declaredBesides(slices.Collect(maps.Keys(entries)))...)
	}
	r.addGaps(leftOut, "The plan has no entry for it.")

	switch {
	case len(leftOut) == 0, r.isNarrowed():
	case len(unexplained) > 0:
		r.out.Incomplete(`The plan lists resources that have no entry under "resource_changes", so it was edited or filtered. Pass all that "show -json" prints.`)
	case r.hasEntries():
		r.out.Incomplete("The plan has no entry for some of the stack's resources, as when it is made with -target or -exclude. Plan without those.")
	default:
		r.out.Incomplete("The plan has no entry for any resource: it was made with -refresh-only, or with a -target that matches nothing. " +
			"It cannot see code that has not been applied. Plan without those flags.")
	}
}

// addGaps names the first few addresses, and stands in for the rest with one gap.
func (r *reader) addGaps(addresses []string, why prose.Text) {
	const mostNamed = 20
	names := slices.Compact(pie.Sort(pie.Map(addresses, r.shown)))
	for _, name := range names[:min(len(names), mostNamed)] {
		r.out.NotChecked(name, why)
	}
	if len(names) > mostNamed {
		r.out.Gap(drift.Gap{What: "more resources", Wide: true, Why: "The same holds for " + prose.Count(len(names)-mostNamed, "other resource") + "."})
	}
}

// storedAddresses lists the managed resources in the state.
func (r *reader) storedAddresses() []string {
	var addresses []string
	for address, resource := range r.state {
		if resource.Mode == "managed" {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// plannedAddresses lists the managed resources that applying would leave.
func (p *Plan) plannedAddresses() []string {
	if p.PlannedValues == nil {
		return nil
	}
	return p.PlannedValues.Root.addresses(nil)
}

func (m *plannedModule) addresses(found []string) []string {
	for _, resource := range m.Resources {
		if resource.Mode == "managed" {
			found = append(found, resource.Address)
		}
	}
	for i := range m.Children {
		found = m.Children[i].addresses(found)
	}
	return found
}

// declaredBesides lists the resources that the code must have an instance of, and that have none among the addresses.
func (r *reader) declaredBesides(addresses []string) []string {
	present := map[string]bool{}
	for _, address := range addresses {
		present[declared(address)] = true
	}
	var missing []string
	for address, configured := range r.configured {
		if configured.certain && !present[address] && !r.source.Whole.MaySwitchOff(split(address)) {
			missing = append(missing, address)
		}
	}
	return missing
}
