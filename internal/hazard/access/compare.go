package access

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
)

// A Difference is what a change does to access. A denial in Gained is one that goes, and in Lost one that comes.
type Difference struct {
	Gained, Lost Policy
	// IsRead means that there was a policy to compare, and IsPartial that it also differs in something that is not understood.
	IsRead, IsPartial bool
}

// Compare returns what leads from one policy to the other.
func Compare(before, after Policy) Difference {
	return Difference{Gained: after.Beyond(before), Lost: before.Beyond(after), IsRead: len(before)+len(after) > 0}
}

// Beyond returns what the policy allows and the other does not, however each is worded.
// A denial in the result is one that only the other has.
func (p Policy) Beyond(other Policy) Policy {
	gained := p.allowed().outside(other.allowed())
	lifted := other.Denying().outside(p.Denying())
	for i := range lifted {
		lifted[i].spared = lifted[i].sparedBy(p.Denying())
	}
	return append(gained, lifted...)
}

// Without returns the part of a result of Beyond that another result does not have.
func (p Policy) Without(other Policy) Policy {
	return append(p.Allowing().outside(other.Allowing()), p.Denying().outside(other.Denying())...)
}

func (s Statement) denies() bool { return s.Deny }

// Allowing returns the statements that allow.
func (p Policy) Allowing() Policy { return pie.FilterNot(p, Statement.denies) }

// Denying returns the statements that deny.
func (p Policy) Denying() Policy { return pie.Filter(p, Statement.denies) }

// allowed returns the allowing statements, less what the policy's own denials take back.
func (p Policy) allowed() Policy {
	denials := pie.Filter(p, func(s Statement) bool { return s.Deny && !s.isException })
	allowed := p.Allowing().outside(denials)
	for i := range allowed {
		for _, denial := range denials {
			if limit, found := denial.limitOn(allowed[i]); found {
				allowed[i].Conditions = append(slices.Clip(allowed[i].Conditions), limit)
			}
		}
	}
	return allowed
}

// limitOn reads "deny unless X" as a condition X on a statement that the denial spans.
func (s Statement) limitOn(allow Statement) (limit Condition, found bool) {
	if len(s.Conditions) != 1 || !s.Conditions[0].isNegated() {
		return Condition{}, false
	}
	limit = s.Conditions[0]
	limit.Operator = strings.TrimSuffix(strings.Replace(limit.Operator, "Not", "", 1), "IfExists")
	s.Conditions = nil
	_, exceeds := allow.outside(Policy{s})
	return limit, !exceeds
}

func (p Policy) outside(others Policy) Policy {
	var rest Policy
	for _, statement := range p {
		if part, exceeds := statement.outside(others); exceeds {
			rest = append(rest, part)
		}
	}
	return rest
}

// mostCombinations bounds the work for one statement. No policy that a cloud accepts comes near it.
const mostCombinations = 100_000

// outside cuts the statement down to the names that take part in something that none of the others covers.
func (s Statement) outside(others Policy) (part Statement, exceeds bool) {
	others = pie.Filter(others, func(other Statement) bool { return impliesAll(s.Conditions, other.Conditions) })
	principals, actions, resources := s.Principals.each(), s.Actions.each(), s.Resources.each()
	if len(others) == 0 || len(principals)*len(actions)*len(resources) > mostCombinations {
		return s, true
	}
	newPrincipals, newActions, newResources := map[int]bool{}, map[int]bool{}, map[int]bool{}
	for p, principal := range principals {
		forPrincipal := pie.Filter(others, func(other Statement) bool { return other.Principals.cover(principal, coversPrincipal) })
		for a, action := range actions {
			forAction := pie.Filter(forPrincipal, func(other Statement) bool { return other.Actions.cover(action, coversAction) })
			for r, resource := range resources {
				if !slices.ContainsFunc(forAction, func(other Statement) bool { return other.Resources.cover(resource, coversResource) }) {
					newPrincipals[p], newActions[a], newResources[r] = true, true, true
				}
			}
		}
	}
	s.Principals, s.Actions, s.Resources = s.Principals.keep(newPrincipals), s.Actions.keep(newActions), s.Resources.keep(newResources)
	return s, len(newActions) > 0
}

// each splits a list into lists of one. An empty list, or one of exceptions, stays whole.
func (n Names) each() []Names {
	if n.Except || len(n.Patterns) == 0 {
		return []Names{n}
	}
	return pie.Map(n.Patterns, func(pattern string) Names { return Names{Patterns: []string{pattern}} })
}

func (n Names) keep(indexes map[int]bool) Names {
	if n.Except {
		return n
	}
	var kept Names
	for i, pattern := range n.Patterns {
		if indexes[i] {
			kept.Patterns = append(kept.Patterns, pattern)
		}
	}
	return kept
}

// cover reports whether the names hold all of one element of each.
func (n Names) cover(one Names, covers func(wide, narrow string) bool) bool {
	switch {
	case len(n.Patterns) == 0:
		return len(one.Patterns) == 0
	case n.Except && one.Except:
		return allCovered(n.Patterns, one.Patterns, covers)
	case one.Except, len(one.Patterns) == 0:
		return !n.Except && slices.Contains(n.Patterns, "*")
	case n.Except:
		name := one.Patterns[0]
		return !slices.ContainsFunc(n.Patterns, func(excepted string) bool { return covers(excepted, name) || covers(name, excepted) })
	}
	return allCovered(one.Patterns, n.Patterns, covers)
}

func allCovered(narrow, wide []string, covers func(wide, narrow string) bool) bool {
	return pie.All(narrow, func(name string) bool {
		return slices.ContainsFunc(wide, func(pattern string) bool { return covers(pattern, name) })
	})
}

func coversAction(wide, narrow string) bool {
	return matches(strings.ToLower(wide), strings.ToLower(narrow)) || includesRole(wide, narrow)
}

// coversResource knows that a scope of Azure holds all that is under it.
func coversResource(wide, narrow string) bool {
	return matches(wide, narrow) || strings.HasPrefix(wide, "/subscriptions/") && strings.HasPrefix(narrow, wide+"/")
}

// coversPrincipal knows that an account stands for every identity in it.
func coversPrincipal(wide, narrow string) bool {
	account := AccountOf(wide)
	isWholeAccount := account != "" && (wide == account || strings.HasSuffix(wide, ":root"))
	return matches(wide, narrow) || wide == "allUsers" || isWholeAccount && account == AccountOf(narrow)
}

// matches reports whether a pattern with * and ? covers a name, which may be a pattern itself.
func matches(pattern, name string) bool {
	p, n := 0, 0
	star, resume := -1, 0
	for n < len(name) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, n
			p++
		case p < len(pattern) && (pattern[p] == name[n] || pattern[p] == '?' && name[n] != '*'):
			p++
			n++
		case star >= 0:
			resume++
			p, n = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}
