package access

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/hazard/network"
	"driftbot/internal/text/lazy"
)

// impliesAll reports whether every request that meets the strict conditions meets the loose ones.
func impliesAll(strict, loose []Condition) bool {
	return pie.All(loose, func(condition Condition) bool { return slices.ContainsFunc(strict, condition.followsFrom) })
}

// sameTest drops the parts of an operator that say only how its values are written.
var sameTest = strings.NewReplacer("String", "", "Arn", "", "Equals", "", "Like", "", "IfExists", "")

func (c Condition) followsFrom(strict Condition) bool {
	if !strings.EqualFold(c.Key, strict.Key) || sameTest.Replace(c.Operator) != sameTest.Replace(strict.Operator) {
		return false
	}
	if strict.isOptional() && !c.isOptional() {
		return false
	}
	if c.isNegated() {
		return strict.spans(c)
	}
	return c.spans(strict)
}

// spans reports whether its values hold all of the other's. A * is a wildcard only to some operators.
func (c Condition) spans(other Condition) bool {
	isWild := func(value string) bool { return strings.ContainsAny(value, "*?") }
	if other.takesWildcards() && !c.takesWildcards() && slices.ContainsFunc(other.Values, isWild) {
		return false
	}
	return allCovered(other.Values, c.Values, c.covers)
}

func (c Condition) covers(wide, narrow string) bool {
	switch {
	case strings.Contains(c.Operator, "IpAddress"):
		return network.ReadPeer(wide).Covers(network.ReadPeer(narrow))
	case c.takesWildcards():
		return matches(wide, narrow)
	}
	return wide == narrow
}

func (c Condition) takesWildcards() bool {
	return strings.Contains(c.Operator, "Like") || strings.Contains(c.Operator, "Arn")
}

func (c Condition) isNegated() bool { return strings.Contains(c.Operator, "Not") }

// isOptional reports whether a request that lacks the key passes.
func (c Condition) isOptional() bool {
	return strings.HasSuffix(c.Operator, "IfExists") || strings.HasPrefix(c.Operator, "ForAllValues")
}

// demands reports whether a request must have one of the values.
func (c Condition) demands() bool { return !c.isNegated() && !c.isOptional() && c.Operator != "Null" }

var (
	// aboutCaller is a key that a stranger cannot choose. A referer, a user agent or TLS keeps nobody out.
	aboutCaller = lazy.Match(`(?i):(source(arn|account|owner|vpce?|vpcarn|ip|org(id|paths))|vpcsourceip|vpce(account|orgid|orgpaths)|userid|calleraccount` +
		`|principal(arn|account|org(id|paths)|servicename(slist)?|isawsservice)|dataaccesspoint(arn|account)|accessedviamounttarget|eventsourcetoken)$`)
	// anyCaller is a value that strangers match too: a lone wildcard, or an ARN in any account or of any bucket.
	anyCaller = lazy.Match(`^((o-|vpce?-|arn:[^:]*:([^:]*:)?)?\*|arn:[^:]*:[^:]*:[^:]*:\*(:.*)?|arn:[^:]*:s3:::\*|arn:\*)$`)
)

// limitsCallers reports whether the condition keeps strangers out of a statement for everyone.
func (c Condition) limitsCallers() bool {
	admitsAnyone := func(value string) bool {
		if strings.Contains(c.Operator, "IpAddress") {
			return network.ReadPeer(value).Reach() == network.World
		}
		return value == "false" || c.takesWildcards() && anyCaller(value)
	}
	return c.demands() && aboutCaller(c.Key) && !slices.ContainsFunc(c.Values, admitsAnyone)
}

// anySubject has a wildcard where the subject of a token names its repository, project or namespace.
var anySubject = lazy.Match(`^([^:]*:|system:serviceaccount:)?[^:]*\*`)

// wildSubjects returns the values that let the tokens of many owners through.
func (c Condition) wildSubjects() []string {
	if !c.takesWildcards() {
		return nil
	}
	return pie.Filter(c.Values, anySubject)
}

func valuesOf(conditions []Condition) []string {
	return pie.Flat(pie.Map(conditions, func(c Condition) []string { return c.Values }))
}
