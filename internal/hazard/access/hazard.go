package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/lazy"
)

// A Kind is a way in which access goes beyond everyday practice. Each is a high risk, and a later one is graver.
type Kind int

// The kinds.
const (
	// Wildcard is every action of a service on every resource, or every action on some.
	Wildcard Kind = iota + 1
	Escalation
	OtherAccount
	WildcardSubject
	Administrator
	Public
)

// A Hazard is one statement's grant of one kind.
type Hazard struct {
	Kind Kind
	// Values are the raw principals, subjects, roles or actions that make it so.
	Values    []string
	Statement Statement
}

// Hazards lists what the policy grants beyond everyday practice, gravest first.
// own is the AWS account that holds the policy. Without it, no account counts as another.
func (p Policy) Hazards(own string) []Hazard {
	var hazards []Hazard
	for _, statement := range p.allowed() {
		for _, hazard := range statement.hazards(own) {
			if hazard.Kind != 0 {
				hazard.Statement = statement
				hazards = append(hazards, hazard)
			}
		}
	}
	slices.SortStableFunc(hazards, func(a, b Hazard) int { return cmp.Compare(b.Kind, a.Kind) })
	return hazards
}

func (s Statement) hazards(own string) []Hazard {
	if s.rate != nil {
		return []Hazard{{Kind: s.rate(s), Values: s.Actions.Patterns}}
	}
	return []Hazard{s.trust(own), s.privilege()}
}

var everyone = []string{"*", "allUsers", "allAuthenticatedUsers", "system:anonymous", "system:unauthenticated", "system:authenticated"}

// IsEveryone reports whether a principal, member or subject stands for anyone at all.
func IsEveryone(member string) bool { return slices.Contains(everyone, member) }

// trust judges whom the statement admits.
func (s Statement) trust(own string) Hazard {
	principals := s.Principals.Patterns
	if s.Principals.Except {
		principals = []string{"*"}
	}
	if anyone := pie.Filter(principals, IsEveryone); len(anyone) > 0 {
		limits := pie.Filter(s.Conditions, Condition.limitsCallers)
		if len(limits) == 0 {
			return Hazard{Kind: Public, Values: anyone}
		}
		principals = valuesOf(limits)
	}
	if subjects, found := s.wildSubjects(); found {
		return Hazard{Kind: WildcardSubject, Values: subjects}
	}
	strangers := pie.Filter(principals, func(principal string) bool { return isStranger(principal, own) })
	if len(strangers) > 0 && !s.staysInOrganization() && !s.deliversLogs() {
		return Hazard{Kind: OtherAccount, Values: strangers}
	}
	return Hazard{}
}

var (
	// sharedIssuer signs tokens for many owners, so only the subject tells them apart.
	sharedIssuer = lazy.Match(`:oidc-provider/(token\.actions\.githubusercontent\.com$|gitlab\.com|app\.terraform\.io|agent\.buildkite\.com|oidc\.eks\.)`)
	wholePool    = lazy.Match(`^principalSet://.*Pools/[^/]+/\*$`)
)

// wildSubjects finds federated trust that names no one owner. With no condition on the subject, there is no value to return.
func (s Statement) wildSubjects() (subjects []string, found bool) {
	if pools := pie.Filter(s.Principals.Patterns, wholePool); len(pools) > 0 {
		return pools, true
	}
	if !slices.ContainsFunc(s.Principals.Patterns, func(principal string) bool { return strings.Contains(principal, ":oidc-provider/") }) {
		return nil, false
	}
	for _, condition := range s.Conditions {
		// Unlike other keys, a token's claims are always there, so an optional test binds too.
		isClaim := strings.Contains(condition.Key, ".") && !strings.HasSuffix(condition.Key, ":aud") && !strings.HasSuffix(condition.Key, ":iss")
		if !isClaim || condition.isNegated() {
			continue
		}
		wild := condition.wildSubjects()
		if len(wild) == 0 {
			return nil, false
		}
		subjects = append(subjects, wild...)
	}
	return subjects, len(subjects) > 0 || slices.ContainsFunc(s.Principals.Patterns, sharedIssuer)
}

// AccountOf returns the AWS account that an ARN or an account ID names, or "".
func AccountOf(name string) string {
	const accountField, digits = 4, 12
	if strings.HasPrefix(name, "arn:") {
		if fields := strings.SplitN(name, ":", accountField+2); len(fields) > accountField {
			name = fields[accountField]
		}
	}
	if len(name) != digits || strings.Trim(name, "0123456789") != "" {
		return ""
	}
	return name
}

// isStranger finds another AWS account, or a personal Google account.
func isStranger(principal, own string) bool {
	account := AccountOf(principal)
	return account != "" && own != "" && account != own || strings.HasSuffix(principal, "@gmail.com")
}

func (s Statement) staysInOrganization() bool {
	return slices.ContainsFunc(s.Conditions, func(c Condition) bool {
		return c.limitsCallers() && strings.Contains(strings.ToLower(c.Key), ":principalorg")
	})
}

// deliversLogs recognizes the grant that load balancers need, which write their logs from accounts of AWS's own.
func (s Statement) deliversLogs() bool {
	isForLogs := func(resource string) bool { return strings.Contains(resource, "/AWSLogs/") }
	isBalancer := func(principal string) bool { return slices.Contains(balancerAccounts, AccountOf(principal)) }
	return slices.Equal(s.Actions.Patterns, []string{"s3:PutObject"}) &&
		(pie.All(s.Resources.Patterns, isForLogs) || pie.All(s.Principals.Patterns, isBalancer))
}

// balancerAccounts are those of Elastic Load Balancing in the older regions.
var balancerAccounts = strings.Fields(`127311923021 033677994240 027434742980 797873946194 098369216593 754344448648 589379963580 718504428378 383597477331 600734575887 114774131450
	783225319266 582318560864 985666609251 054676820928 156460612806 652711504416 635631232127 009996457667 897822967062 076674570225 507241528517`)

// privilege judges what the statement lets its holder do.
func (s Statement) privilege() Hazard {
	if roles := pie.Filter(s.Actions.Patterns, isAdminRole); len(roles) > 0 {
		return Hazard{Kind: Administrator, Values: roles}
	}
	// A resource's own policy reaches no further than that resource, even with "*".
	if len(s.Principals.Patterns) > 0 && !slices.ContainsFunc(s.Actions.Patterns, isRole) {
		return Hazard{}
	}
	everywhere := s.isEverywhere()
	if s.Actions.Except {
		if everywhere {
			return Hazard{Kind: Administrator}
		}
		return Hazard{Kind: Wildcard}
	}
	if all := pie.Filter(s.Actions.Patterns, isEveryAction); len(all) > 0 {
		if everywhere {
			return Hazard{Kind: Administrator, Values: all}
		}
		return Hazard{Kind: Wildcard, Values: all}
	}
	if raising := s.raisingActions(); len(raising) > 0 {
		return Hazard{Kind: Escalation, Values: raising}
	}
	// All of one service on one named resource is everyday practice.
	services := pie.Filter(s.Actions.Patterns, func(action string) bool { return strings.HasSuffix(action, ":*") })
	if everywhere && len(services) > 0 {
		return Hazard{Kind: Wildcard, Values: services}
	}
	return Hazard{}
}

func isRole(action string) bool { return strings.HasPrefix(action, "roles/") }

func isEveryAction(action string) bool { return action == "*" || action == "*:*" }

func (s Statement) isEverywhere() bool {
	return s.Resources.Except || slices.Contains(s.Resources.Patterns, "*")
}
