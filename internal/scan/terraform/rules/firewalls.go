package rules

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/network"
	"driftbot/internal/text/prose"
)

const (
	admittedIntended  = "What {address} starts to admit is intended"
	admittedExplained = "The traffic that {address} let in is explained, and nothing relies on it"
	admittedUndone    = "The rule on {address} is removed, or declared in code"
)

// firewallRules are about what a firewall lets through, short of opening it to the world.
var firewallRules = slices.Concat(
	table{{
		Name: "lifts-block", Risk: drift.High, When: "applying removes a deny rule or a blocked address that was added outside",
		Label:     "lifts a block",
		Text:      "It **blocks {detail}** since a change outside {tool}. Applying **lifts that block**.",
		Checklist: "The block by {address} can be lifted, or is adopted in code", Implies: []string{"reverts-manual-change", "firewall-widened", "blocks-less"},
		Applies: func(s *Resource) bool { return s.outsideChange() != nil && s.outsideChange().blocked() != "" },
		Detail:  func(s *Resource) prose.Text { return s.outsideChange().blocked() },
	}},
	eitherSide(rule{
		Name: "firewall-widened", Risk: drift.High, When: "a firewall loses a rule that denies traffic from or to the whole internet",
		Label:     "stops denying",
		Text:      "Applying **stops denying** {detail}.",
		Checklist: admittedIntended,
		Applies:   func(s *Resource) bool { return len(s.liftedWorldDenials()) > 0 },
		Detail:    func(s *Resource) prose.Text { return s.liftedWorldDenials().Describe(s.Quote) },
	}, aftermath{
		Label:     "denies less",
		Text:      "It **no longer denies** {detail}, since a change outside {tool}.",
		Explained: admittedExplained, Undone: admittedUndone,
	}),
	eitherSide(rule{
		Name: "firewall-widened", Risk: drift.High, When: "a firewall between networks starts to pass every port from anywhere",
		Label:     "passes everything",
		Text:      "Applying **starts to pass** {detail}.",
		Checklist: admittedIntended,
		Applies:   func(s *Resource) bool { return len(s.passesEverything()) > 0 },
		Detail:    func(s *Resource) prose.Text { return s.passesEverything().Describe(s.Quote) },
	}, aftermath{
		Label:     "passes everything",
		Text:      "It **passes** {detail} since a change outside {tool}.",
		Explained: admittedExplained, Undone: admittedUndone,
	}),
	outsideFirewallRules,
	eitherSide(rule{
		Name: "firewall-widened", Risk: drift.Medium,
		When:      "a firewall gains an outside range, a wider private one, every port or egress to the world, or loses a deny rule",
		Label:     "admits more",
		Text:      "Applying **starts to admit** {detail}.",
		Checklist: admittedIntended,
		Applies:   func(s *Resource) bool { return len(s.widenedRules()) > 0 }, Detail: describeWidening,
	}, aftermath{
		Label:     "admits more",
		Text:      "It **admits** {detail} since a change outside {tool}.",
		Explained: admittedExplained, Undone: admittedUndone,
	}),
	table{{
		Name: "firewall-change", Risk: drift.Medium, When: "a security group or firewall stops allowing something, gains a deny rule, or reorders its rules",
		Label:     "may cut traffic",
		Text:      "Applying **{detail}**, and cuts any traffic that relies on it.",
		Checklist: "No traffic relies on what {address} stops allowing",
		Applies: func(s *Resource) bool {
			return (s.Edits() || s.Is(drift.Delete)) && s.has(catalog.Firewall) && describeCut(s) != ""
		}, Detail: describeCut,
	}},
)

// A traffic is what a change does to a firewall's rules.
type traffic struct{ before, gained, lost network.Rules }

var noTraffic = &traffic{}

func (s *Resource) traffic() *traffic {
	if !s.has(catalog.Firewall) {
		return noTraffic
	}
	if s.cachedTraffic == nil {
		before, after := network.ReadRules(s.Type, s.Before), network.ReadRules(s.Type, s.next())
		gained, lost := after.Beyond(before), before.Beyond(after)
		gained = gained.Beyond(network.ReadRules(s.Type, s.alreadyHad))
		gained = append(gained, after.Unblocked(before).Beyond(gained)...)
		if len(gained.Where(isDenial)) == 0 { // or that says it
			lost = append(lost, before.Unblocked(after).Beyond(lost)...)
		}
		s.cachedTraffic = &traffic{before: before, gained: gained, lost: lost}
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
		switch {
		case r.Deny:
			return false
		case r.Reach() == network.World: // a new firewall usually lets everything out
			return (r.Layered || r.Outbound) && s.altersExisting()
		case r.Outbound:
			return false
		}
		return r.Reach() == network.Outside || outgrows || s.Edits() && r.HasEveryPort() && r.HasPorts()
	})
	return append(widened, change.lost.Where(isDenial)...)
}

// passesEverything leaves out a network ACL, which usually does so and leaves the choice to the groups behind it.
func (s *Resource) passesEverything() network.Rules {
	if !s.has(catalog.Firewall) || !strings.Contains(s.Type, "firewall") {
		return nil
	}
	return s.widenedRules().Where(func(r network.Rule) bool {
		return r.Admits() && r.Reach() == network.World && r.HasEveryPort() && r.HasPorts()
	})
}

// holders are the attributes by which a rule or a route names what it is a part of.
var holders = []string{
	"security_group_id", "network_acl_id", "network_security_group_name", "firewall_policy", "network",
	"route_table_id", "route_table_name", "transit_gateway_route_table_id",
}

// altersExisting reports whether it changes a firewall or a route table that is there already, if only as a new part of it.
func (s *Resource) altersExisting() bool {
	if !s.Is(drift.Create) {
		return s.Edits()
	}
	isNamed := len(diff.TextsAt(s.whole(diff.WillBe), holders...)) > 0
	return isNamed && !s.Recreates() && s.RenamedFrom == "" && s.RefersToNew != nil && !s.RefersToNew(holders...)
}

func (s *Resource) liftedWorldDenials() network.Rules {
	change := s.traffic()
	goesWithItsGrants := !s.Edits() && len(change.lost.Where(isAllowance)) > 0
	if goesWithItsGrants || len(s.worldRules(drift.High)) > 0 {
		return nil
	}
	return change.lost.Where(func(r network.Rule) bool { return r.Deny && r.Reach() == network.World && !r.IsForWeb() })
}

func hasUnknownPeer(r network.Rule) bool { return r.Admits() && r.HasUnknownPeer }

// admitsUnknownPeer reports whether it starts to admit addresses that are listed elsewhere, or are not known yet.
func (s *Resource) admitsUnknownPeer() bool {
	isPending := func(leaf diff.Leaf) bool {
		return leaf.Kind == drift.Computed && network.HoldsAddresses(leaf.Path.Name()) && !leaf.Path.Has("egress")
	}
	gained := s.traffic().gained
	return len(gained.Where(hasUnknownPeer)) > 0 || len(gained.Where(network.Rule.Admits)) > 0 && s.Changes(isPending)
}

// isReadRule picks out a difference that the comparison of a firewall's rules accounts for.
func (s *Resource) isReadRule(leaf diff.Leaf) bool {
	change, name := s.traffic(), leaf.Path.Name()
	switch {
	case len(change.before)+len(change.gained) == 0:
		return false
	case network.ReadsInPart(name) && leaf.Kind == drift.Modified:
		return len(change.gained) > 0 && len(change.lost) > 0
	case network.HoldsAddresses(name) && s.Edits() && slices.ContainsFunc(change.gained, hasUnknownPeer):
		return false
	}
	return network.Reads(name)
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
		return "access" + inBrackets(denied.Describe(s.quoteAccess))
	}
	isNewBlock := func(leaf diff.Leaf) bool { return s.strengthens(leaf, catalog.BlockList) && !s.has(catalog.Firewall) }
	if s.Changes(isNewBlock) {
		return "or filters more requests" + inBrackets(s.values(isNewBlock))
	}
	return ""
}
