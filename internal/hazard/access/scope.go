package access

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/text/lazy"
)

// This file judges what is grave only as a change: a denial that goes, and a grant whose scope widens.

// guarding actions turn off or destroy what watches, encrypts or limits an account.
var guarding = lazy.Match(`(?i)^(cloudtrail|guardduty|securityhub|config|access-analyzer` +
	`|organizations|account|backup|kms|iam|sso):` +
	`|PublicAccess|Bucket(Policy|Acl)|FlowLogs|Encryption|^Microsoft\.Authorization/`)

// GraveDenials returns the denials that hold back a wildcard, a way up or a way round a guard, or that bind everyone.
func (p Policy) GraveDenials() Policy {
	isGrave := func(action string) bool { return strings.Contains(action, "*") || guarding(action) }
	return pie.Filter(p.Denying(), func(s Statement) bool {
		bindsAll := s.Principals.Except || slices.ContainsFunc(s.Principals.Patterns, IsEveryone)
		return bindsAll || s.Actions.Except || slices.ContainsFunc(s.Actions.Patterns, isGrave) || len(s.raisingActions()) > 0
	})
}

// exceptions lists the values for which a denial does not hold.
func (s Statement) exceptions() []string {
	values := valuesOf(pie.FilterNot(s.Conditions, Condition.demands))
	for _, names := range []Names{s.Principals, s.Actions, s.Resources} {
		if names.Except {
			values = append(values, names.Patterns...)
		}
	}
	return values
}

// sparedBy lists the exceptions that a denial has gained, where it lives on among the others in a narrower form.
func (s Statement) sparedBy(denials Policy) []string {
	var spared []string
	for _, denial := range denials {
		if _, exceeds := denial.outside(Policy{s}); !exceeds {
			spared = append(spared, drift.Without(denial.exceptions(), s.exceptions())...)
		}
	}
	return spared
}

// isLooseSubject reports whether the subject of a token is one that unreviewed code can have: any pull request's, or a wildcard.
func isLooseSubject(subject string) bool {
	return strings.Contains(subject, "*") || strings.HasSuffix(subject, ":pull_request")
}

// subjects lists those that a token must have, on AWS or in a pool of Google Cloud.
func (s Statement) subjects() []string {
	isSubject := func(c Condition) bool { return strings.HasSuffix(c.Key, ":sub") && !c.isNegated() }
	isOfPool := func(member string) bool {
		return strings.HasPrefix(member, "principal://") && strings.Contains(member, "/subject/")
	}
	return append(valuesOf(pie.Filter(s.Conditions, isSubject)), pie.Filter(s.Principals.Patterns, isOfPool)...)
}

// onlyLooks is an action that lists or describes, and reads no content.
var onlyLooks = lazy.Match(`(?i):(List|Describe)`)

// Outgrowing returns the hazards of gained statements that an earlier policy had for named subjects or resources only.
func (p Policy) Outgrowing(earlier Policy) []Hazard {
	earlier = earlier.Allowing()
	known := pie.Flat(pie.Map(earlier, Statement.subjects))
	var hazards []Hazard
	for _, s := range p.Allowing() {
		isNewAndLoose := func(subject string) bool {
			return isLooseSubject(subject) && !allCovered([]string{subject}, known, matches)
		}
		loose := pie.Filter(s.subjects(), isNewAndLoose)
		hadSubject := func(old Statement) bool {
			return len(old.subjects()) > 0 && slices.Equal(old.Principals.Patterns, s.Principals.Patterns)
		}
		if len(known) > 0 && len(loose) > 0 || len(s.subjects()) == 0 && slices.ContainsFunc(earlier, hadSubject) {
			hazards = append(hazards, Hazard{Kind: WildcardSubject, Values: loose, Statement: s})
		}
		spread := pie.Filter(s.Actions.Patterns, func(action string) bool {
			return s.isEverywhere() && len(s.Principals.Patterns) == 0 && !onlyLooks(action) && earlier.confines(action)
		})
		if len(spread) > 0 {
			hazards = append(hazards, Hazard{Kind: Wildcard, Values: spread, Statement: s})
		}
	}
	return hazards
}

// confines reports whether the policy allows the action, and on named resources only.
func (p Policy) confines(action string) bool {
	allowing := pie.Filter(p, func(s Statement) bool {
		return len(s.Resources.Patterns) > 0 && s.Actions.cover(Names{Patterns: []string{action}}, coversAction)
	})
	return len(allowing) > 0 && !slices.ContainsFunc(allowing, Statement.isEverywhere)
}
