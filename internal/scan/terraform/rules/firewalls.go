package rules

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/network"
	"driftbot/internal/text/prose"
)

// firewallRules are about what a firewall lets through, short of opening it to the world.
var firewallRules = slices.Concat(
	table{{
		Name: "lifts-block", Risk: drift.High, When: "applying removes a deny rule or a blocked address that was added outside",
		Label:     "lifts a block",
		Text:      "It **blocks {detail}** since a change outside {tool}. Applying **lifts that block**.",
		Checklist: "What {address} blocks is harmless now, or the block is adopted in code", Implies: []string{"reverts-manual-change", "firewall-widened", "blocks-less"},
		Applies: func(s *Resource) bool { return s.outsideChange() != nil && s.outsideChange().blocked() != "" },
		Detail:  func(s *Resource) prose.Text { return s.outsideChange().blocked() },
	}},
	eitherSide(rule{
		Name: "firewall-widened", Risk: drift.Medium, When: "a firewall starts to admit an outside range or a wider private one, or loses a deny rule",
		Label:     "admits more",
		Text:      "Applying **starts to admit** {detail}.",
		Checklist: "What {address} starts to admit is intended",
		Applies:   func(s *Resource) bool { return len(s.widenedRules()) > 0 }, Detail: describeWidening,
	}, aftermath{
		Label:     "admits more",
		Text:      "It **admits** {detail} since a change outside {tool}.",
		Explained: "The traffic that {address} let in is explained, and nothing relies on it",
		Undone:    "The rule on {address} is removed, or declared in code",
	}),
	table{{
		Name: "firewall-change", Risk: drift.Medium, When: "a security group or firewall stops allowing something, gains a deny rule, or reorders its rules",
		Label:     "may cut traffic",
		Text:      "Applying **{detail}**, and cuts any traffic that relies on it.",
		Checklist: "No traffic relies on what {address} stops allowing",
		Applies:   func(s *Resource) bool { return s.Edits() && s.has(catalog.Firewall) && describeCut(s) != "" }, Detail: describeCut,
	}},
)

// A traffic is what a change does to a firewall's rules.
type traffic struct{ before, gained, lost network.Rules }

func (s *Resource) traffic() *traffic {
	if !s.has(catalog.Firewall) {
		return &traffic{}
	}
	if s.cachedTraffic == nil {
		before, after := network.ReadRules(s.Type, s.Before), network.ReadRules(s.Type, s.next())
		gained := after.Beyond(before).Beyond(network.ReadRules(s.Type, s.alreadyHad))
		s.cachedTraffic = &traffic{before: before, gained: gained, lost: before.Beyond(after)}
	}
	return s.cachedTraffic
}

func isDenial(r network.Rule) bool { return r.Deny }

func isAllowance(r network.Rule) bool { return !r.Deny }

// worldRules returns the new rules of this risk that admit everyone.
func (s *Resource) worldRules(risk drift.Risk) network.Rules {
	return s.traffic().gained.Where(func(r network.Rule) bool {
		return r.Reach() == network.World && !r.Layered && !r.IsForPing() && r.Risk() == risk
	})
}

func (s *Resource) widenedRules() network.Rules {
	change := s.traffic()
	if len(s.worldRules(drift.High)) > 0 {
		return nil // that says enough
	}
	widened := change.gained.Where(func(r network.Rule) bool {
		_, outgrows := r.Outgrows(change.before)
		isLayeredWorld := r.Reach() == network.World && r.Layered && s.Edits()
		return r.Admits() && (r.Reach() == network.Outside || isLayeredWorld || outgrows && r.Reach() == network.Private)
	})
	return append(widened, change.lost.Where(isDenial)...)
}

func describeWidening(s *Resource) prose.Text {
	rules := s.widenedRules()
	text := rules.Describe(s.Quote)
	if narrow, outgrows := rules[0].Outgrows(s.traffic().before); outgrows && len(rules) == 1 && s.Quote(narrow.Text) != "" {
		text += ", widened from " + s.Quote(narrow.Text)
	}
	return text
}

var ruleOrder = diff.Named("priority", "rule_no", "rule_number")

// describeCut returns "" when all that passes now will still pass.
func describeCut(s *Resource) prose.Text {
	change := s.traffic()
	var parts []prose.Text
	if lost := change.lost.Where(isAllowance).Beyond(s.openedOutside()); len(lost) > 0 {
		parts = append(parts, "stops allowing "+lost.Describe(s.Quote))
	}
	if denied := change.gained.Where(isDenial); len(denied) > 0 {
		parts = append(parts, "denies "+denied.Describe(s.Quote))
	}
	reorders := func(leaf diff.Leaf) bool { return ruleOrder(leaf) && leaf.Kind == drift.Modified }
	isUnread := len(change.before)+len(change.gained) == 0
	if len(parts) == 0 && (s.Changes(reorders) || isUnread && s.Changes(cutsTraffic)) {
		return "changes what the firewall allows"
	}
	return prose.JoinAnd(parts)
}

// openedOutside returns the rules that have a note of their own, about what is wrong now.
func (s *Resource) openedOutside() network.Rules {
	done := s.outsideChange()
	if done == nil {
		return nil
	}
	return slices.Concat(done.worldRules(drift.High), done.worldRules(drift.Medium), done.widenedRules())
}

func cutsTraffic(leaf diff.Leaf) bool { return substantial(leaf) && network.CutsTraffic(leaf) }

// blocked words what the change starts to deny, and returns "" for nothing.
func (s *Resource) blocked() prose.Text {
	if denied := s.traffic().gained.Where(isDenial); len(denied) > 0 {
		return denied.Describe(s.Quote)
	}
	if denied := s.grant().lost.Denying(); len(denied) > 0 && s.Edits() {
		return "access" + inBrackets(denied.Describe(s.Quote))
	}
	isNewBlock := func(leaf diff.Leaf) bool { return s.strengthens(leaf, catalog.BlockList) && !s.has(catalog.Firewall) }
	if s.Changes(isNewBlock) {
		return "or filters more requests" + inBrackets(s.values(isNewBlock))
	}
	return ""
}
