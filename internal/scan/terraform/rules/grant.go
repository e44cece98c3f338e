package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/access"
	"driftbot/internal/hazard/attachment"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/prose"
)

// This file works out what a change does to access.

// A grant is what a change does to access. A denial in gained is one that goes, and in lost one that comes.
type grant struct {
	before, after, gained, lost access.Policy
	// public and broad are the hazards of gained: access for everyone, and all others.
	public, broad []access.Hazard
	// outgrown are those that it has only in comparison with what was there.
	outgrown []access.Hazard
	// isPartial means that a policy's text also differs in something that is not understood.
	isRead, isPartial bool
	// terms has every value that was read, on either side.
	terms []string
}

func (s *Resource) grant() *grant {
	if s.cachedGrant == nil {
		s.cachedGrant = noGrant
		if !s.isOf(catalog.Inert) && (s.has(catalog.Grant) || s.Changes(aboutAccess) || s.has(catalog.Ceiling) && s.Edits()) {
			s.cachedGrant = s.readGrant()
		}
	}
	return s.cachedGrant
}

var noGrant = &grant{}

// aboutAccess also finds a key, a queue or a vault that carries its own policy.
var aboutAccess = diff.Under("Statement", "policy", "access_policies", "access_policy", "access", "shared_accounts", "allowed_principals",
	"account_ids", "mapRoles", "mapUsers", "deny_rule")

func (s *Resource) readGrant() *grant {
	before, after := s.policies()
	found := access.Compare(before, after)
	known := func() access.Policy { return s.policy(s.alreadyHad).Beyond(before) }
	if access.TextAttribute(s.Type) != "" {
		found = access.CompareTexts(s.Type, s.Before, s.next())
		known = func() access.Policy { return access.CompareTexts(s.Type, s.Before, s.alreadyHad).Gained }
	}
	if s.alreadyHad != nil {
		found.Gained = found.Gained.Without(known())
	}
	g := &grant{gained: found.Gained, lost: found.Lost, isRead: found.IsRead, isPartial: found.IsPartial}
	g.before = before
	g.after = after
	g.terms = slices.Concat(before, after).Terms()
	if !s.isCeiling() && diff.IsEmpty(diff.Get(s.After, "vpc_options")) { // a search domain in a network leaves the choice to its groups
		for _, hazard := range g.gained.Allowing().Hazards(s.ownAccount()) {
			if hazard.Kind == access.Public {
				g.public = append(g.public, hazard)
			} else {
				g.broad = append(g.broad, hazard)
			}
		}
		g.outgrown = g.gained.Outgrowing(before)
	}
	if s.Changes(s.isPartlyForeseenPolicy) { // what is not known yet may be just what it has now
		g.gained, g.lost, g.outgrown = nil, nil, nil
	}
	return g
}

// policies reads both sides, unless the plan that this one reverses has done so.
func (s *Resource) policies() (before, after access.Policy) {
	if s.reverses != nil {
		return s.reverses.grant().after, s.reverses.grant().before
	}
	return s.policy(s.Before), s.policy(s.granting())
}

// isCeiling reports whether its policy only limits what others grant.
func (s *Resource) isCeiling() bool {
	return s.has(catalog.Ceiling) || s.isOf(catalog.Guard) && s.Changes(diff.Under("deny_rule"))
}

func (s *Resource) policy(values any) access.Policy {
	switch {
	case access.TextAttribute(s.Type) != "":
		return nil
	case s.has(catalog.Grant):
		return append(access.ReadDocuments(values), access.ReadBindings(values)...)
	}
	return append(access.ReadDocuments(values), access.ReadLists(values)...)
}

func (s *Resource) ownAccount() string {
	return cmp.Or(access.AccountOf(diff.Text(diff.Get(s.Real(), "arn"))), access.AccountOf(s.Account))
}

// granting is next, with what the plan foresees of the policies and roles that are not known yet.
func (s *Resource) granting() any {
	next, isMap := s.next().(map[string]any)
	if !isMap {
		return nil
	}
	next = maps.Clone(next)
	for _, leaf := range s.Leaves {
		if len(leaf.Path) == 0 {
			continue
		}
		attribute, foreseen := leaf.Path[0].Key, s.forecast(leaf).Values
		switch {
		case attribute == "role_definition_id" && diff.Get(s.After, "role_definition_name") == nil:
			delete(next, "role_definition_name") // it is that of the old role
		case leaf.Kind == drift.Computed && next[attribute] == nil && (attribute == "policy" || attribute == "policy_arn"):
			next[attribute] = notKnownYet // or its holder would pass for what is attached
		}
		switch {
		case len(foreseen) == 0, len(leaf.Path.Names()) > 1, attachment.KindIn(attribute) == attachment.Firewall:
		case strings.HasSuffix(attribute, "_arns"):
			next[attribute] = []any{next[attribute], pie.Map(foreseen, func(name string) any { return name })}
		default:
			next[attribute] = foreseen[0]
		}
	}
	return next
}

const notKnownYet = "(unknown)"

// isForeseenPolicy picks out a policy that is known after the apply, and of which the plan has every statement.
func (s *Resource) isForeseenPolicy(leaf diff.Leaf) bool {
	// A Google Cloud policy also says what is audited, which no rule reads from it.
	return s.forecast(leaf).IsWhole && attachment.KindIn(leaf.Path.Name()) == 0 && !strings.Contains(diff.Text(leaf.Before), `"auditConfigs"`)
}

func (s *Resource) isPartlyForeseenPolicy(leaf diff.Leaf) bool {
	forecast := s.forecast(leaf)
	return len(forecast.Values) > 0 && !forecast.IsWhole && attachment.KindIn(leaf.Path.Name()) == 0
}

// withForeseenPolicies returns the values with each such policy as it will be.
func (s *Resource) withForeseenPolicies(values any) any {
	fields, _ := values.(map[string]any)
	for _, leaf := range s.Leaves {
		if fields != nil && s.isForeseenPolicy(leaf) {
			fields = maps.Clone(fields)
			fields[leaf.Path[0].Key] = s.forecast(leaf).Values[0]
			values = fields
		}
	}
	return values
}

// isReadGrant picks out a difference that the comparison of access accounts for.
func (s *Resource) isReadGrant(leaf diff.Leaf) bool {
	g := s.grant()
	differs := len(g.gained)+len(g.lost) > 0
	switch {
	case !g.isRead, len(leaf.Path) == 0:
		return false
	case access.TextAttribute(s.Type) != "":
		return leaf.Path[0].Key == access.TextAttribute(s.Type) && !g.isPartial
	case leaf.Path.Has("deny_rule"):
		return true
	case !access.Reads(leaf.Path), s.has(catalog.Ceiling) && len(g.gained.Allowing()) > 0:
		return false
	}
	// With no difference in access, nothing else would speak for a value that was not read.
	return differs || access.InDocument(leaf.Path) || len(drift.Without(diff.Texts(leaf.Before, leaf.After), g.terms)) == 0
}

// onlyRewords picks out a policy's text that means the same as before.
func (s *Resource) onlyRewords(leaf diff.Leaf) bool {
	isText := access.TextAttribute(s.Type) != "" && leaf.Kind != drift.Computed
	return isText && s.isReadGrant(leaf) && len(s.grant().gained)+len(s.grant().lost) == 0
}

// quoteAccess also quotes what was read from a policy's text or is foreseen, which the resource has in no value of its own.
func (s *Resource) quoteAccess(values ...string) prose.Text {
	var beside []any
	if attribute := access.TextAttribute(s.Type); attribute != "" && !diff.Marked(diff.Get(s.Sensitive, attribute)) && s.Sensitive != true {
		terms := pie.Map(values, func(term string) any { return term })
		beside = append(beside, map[string]any{"Statement": map[string]any{"Resource": terms}})
	}
	for attribute, forecast := range s.Forecasts {
		if !forecast.IsSensitive && attachment.KindIn(attribute) == 0 && !diff.Marked(diff.Get(s.Sensitive, attribute)) {
			beside = append(beside, map[string]any{attribute: forecast.Values[0]})
		}
	}
	showsBeside := s.MayShowIn(beside, nil)
	quoting := hazard.Subject{MayShow: func(value string) bool { return s.MayShow(value) || showsBeside(value) }}
	return quoting.Quote(values...)
}

// isUnknownPolicy picks out a policy or a list of them that is known after the apply, and not foreseen.
func (s *Resource) isUnknownPolicy(leaf diff.Leaf) bool {
	return leaf.Kind == drift.Computed && strings.Contains(leaf.Path.Name(), "polic") && !s.forecast(leaf).IsWhole
}
