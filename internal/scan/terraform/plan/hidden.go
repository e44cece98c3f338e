package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/prose"
)

// This file finds what an exit code of 0 hides.

func (r *reader) addChecks() {
	for _, declaredCheck := range r.plan.Checks {
		instances := declaredCheck.Instances
		if len(instances) == 0 {
			instances = []check{declaredCheck}
		}
		for _, instance := range instances {
			address := cmp.Or(instance.Address.Display, declaredCheck.Address.Display, "check")
			switch kind := declaredCheck.Address.Kind; {
			case instance.Status == "pass":
			case instance.Status == "fail", instance.Status == "error":
				r.addFailedCheck(address, instance)
			case r.plan.Errored: // it stopped before it came to them
			case kind == "resource", kind == "output_value":
				r.blindInside(declared(address), "The plan could not decide its conditions.")
			case kind != "var":
				r.out.NotChecked(r.shown(address), "The plan could not decide it, as when it depends on a change that has not been applied.")
			}
		}
	}
}

func (r *reader) addFailedCheck(address string, failed check) {
	item := drift.Item{Address: r.shown(address), Family: family(address), Action: drift.Check, Cause: drift.Unknown, Risk: drift.Medium, Detail: "fails"}
	var messages []string
	for _, problem := range failed.Problems {
		timeless := strings.ReplaceAll(problem.Message, r.plan.Timestamp.UTC().Format(time.RFC3339), "(the time of the plan)")
		messages = append(messages, r.out.Text(timeless))
	}
	if len(messages) > 0 && r.out.Values() != redact.None {
		item.Detail += ": " + prose.Quote(prose.Clip(strings.Join(messages, " "), 300))
	}
	r.locate(&item, address)
	r.out.Add(&hazard.Subject{Item: item})
}

func (r *reader) addBlindSpots() {
	const helm = "A plan does not see the objects inside a Helm release, so edits to them go unnoticed."
	for _, deferred := range r.plan.Deferred {
		whole, _, _ := strings.Cut(deferred.Resource.Address, "[*]") // its instances are not known
		r.out.NotChecked(r.shown(whole), "Its change was deferred until another has been applied.")
	}
	for _, cloud := range catalog.Clouds() {
		isThere := func(c resourceChange) bool { return c.managed() && strings.HasPrefix(c.Type, cloud.Provider+"_") }
		if !slices.Contains(r.source.Searched, cloud.Provider) && slices.ContainsFunc(r.plan.Changes, isThere) {
			r.blindInside("resources made by hand", "A plan reads only what the state lists, and this scan did not search "+prose.Text(cloud.Name)+" for more.")
		}
	}
	seen := map[string]bool{}
	for i := range r.plan.Changes {
		c := &r.plan.Changes[i]
		address := declared(c.Address)
		configured := r.configured[address]
		if c.Type == helmRelease && r.clusterOf(c) != nil {
			continue
		}
		if c.Type != "helm_release" && len(configured.provisioners()) == 0 || !c.managed() || seen[address] || string(c.Change.Before) == "null" || string(c.Change.After) == "null" {
			continue
		}
		seen[address] = true
		switch {
		case c.Type == "helm_release":
			r.blindInside(address, helm)
		case (c.Type == "null_resource" || c.Type == "terraform_data") && !configured.hasTriggers():
			r.blindInside(address, "Its provisioner has **no triggers**: it never runs again, even when its command changes, and no plan sees its work undone."+r.source.AboutProvisioners)
		default:
			r.blindInside(address, "No plan sees whether the work of its provisioner was undone."+r.source.AboutProvisioners)
		}
	}
}

func (r *reader) blindInside(address string, why prose.Text) {
	r.out.Gap(drift.Gap{What: address, Why: why, Inside: true})
}

func (c *configuration) hasTriggers() bool {
	return c.expression(diff.Path{diff.Key("triggers")}).set || c.expression(diff.Path{diff.Key("triggers_replace")}).set
}
