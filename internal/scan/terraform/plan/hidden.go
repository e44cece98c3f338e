package plan

import (
	"cmp"
	"strings"

	"driftbot/internal/hazard/network"
	"driftbot/internal/scan/terraform/rules"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/redact"
	"driftbot/internal/safety"
)

// This file finds what an exit code of 0 hides.

// addObserved reports the part of an outside change that the planned differences do not undo.
func (r *reader) addObserved(recorded *resourceChange, planned []diff.Leaf) {
	if recorded == nil {
		return
	}
	stored, live := value(recorded.Change.Before), value(recorded.Change.After)
	s := &rules.Resource{Subject: safety.Subject{
		Item:     drift.Item{Address: r.shown(recorded.Address), Family: family(recorded.Address), Action: drift.Update, Cause: drift.Outside},
		Observed: true, Type: typeOf(recorded.Type, live, stored), Before: stored, After: live,
	}}
	declaration := r.locate(&s.Item, recorded.Address)
	if live == nil {
		s.Item.Action = drift.Delete
		r.add(s)
		return
	}

	configured := r.configured[declared(recorded.Address)]
	undone := indexLeaves(planned)
	for _, leaf := range withoutRepeats(diff.Compare(diff.Input{Before: stored, After: live, Sensitive: sensitivity(recorded)})) {
		if len(leaf.Path) == 0 || isRefreshNoise(leaf) || leaf.Kind == drift.Reordered || undone.touches(leaf.Path) {
			continue
		}
		top := leaf.Path[0].Key
		// What the code does not set belongs to the server, or to another resource, and changes all the time.
		cared := configured == nil || top == "object" || top == "tags" || configured.expression(leaf.Path[:1]).set || declaration != nil && declaration.HasDynamic(top)
		if recorded.Type == "helm_release" && top == "metadata" {
			cared = leaf.Path.Has("revision", "values", "version")
		}
		if cared || r.isStrayOpening(recorded.Type, live, leaf) {
			leaf.Cause = drift.Outside
			s.Leaves = append(s.Leaves, leaf)
		}
	}
	if len(s.Leaves) > 0 {
		r.add(s)
	}
}

// isStrayOpening finds a rule that opens a security group to everyone, and that
// no rule resource accounts for. Where rules are resources, no plan removes it.
func (r *reader) isStrayOpening(resourceType string, group any, leaf diff.Leaf) bool {
	if resourceType != "aws_security_group" || leaf.Path[0].Key != "ingress" || !network.IsEverywhere(leaf.After) {
		return false
	}
	key := func(group, rule, network any) string {
		port := strings.TrimLeft(diff.Text(diff.Get(rule, "from_port")), "0") // "every port" is 0 or null
		return strings.Join([]string{diff.Text(group), port, diff.Text(network)}, " ")
	}
	if r.ingress == nil {
		r.ingress = map[string]bool{}
		for _, resource := range r.state {
			if resource.Type != "aws_security_group_rule" && resource.Type != "aws_vpc_security_group_ingress_rule" {
				continue
			}
			rule := value(resource.Values)
			diff.Walk(rule, func(_ diff.Path, scalar any) {
				if network.IsEverywhere(scalar) && diff.Get(rule, "type") != "egress" {
					r.ingress[key(diff.Get(rule, "security_group_id"), rule, scalar)] = true
				}
			})
		}
	}
	return !r.ingress[key(diff.Get(group, "id"), leaf.Within[1], leaf.After)]
}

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
		messages = append(messages, r.out.Text(r.messageWithoutTime(problem.Message)))
	}
	if len(messages) > 0 && r.out.Values() != redact.None {
		item.Detail += ": " + prose.Quote(prose.Clip(strings.Join(messages, " "), 300))
	}
	r.locate(&item, address)
	r.out.Add(&safety.Subject{Item: item})
}

func (r *reader) addBlindSpots() {
	const helm = "A plan does not see the objects inside a Helm release, so edits to them go unnoticed."
	for _, deferred := range r.plan.Deferred {
		r.out.NotChecked(r.shown(wholeOf(deferred.Resource.Address)), "Its change was deferred until another has been applied.")
	}
	seen := map[string]bool{}
	for i := range r.plan.Changes {
		c := &r.plan.Changes[i]
		address := declared(c.Address)
		configured := r.configured[address]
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
