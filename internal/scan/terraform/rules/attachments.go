package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/access"
	"driftbot/internal/hazard/attachment"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/network"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// This file judges an attachment by the policy, role, group or firewall that it attaches.

// A Stack finds those in the plan, its state and its data sources.
type Stack interface {
	Find(kind attachment.Kind, name string) []*attachment.Thing
}

// A Forecast is what the rest of a plan tells of a value that is known only after the apply.
type Forecast struct {
	// Values are a policy's document, or the names of the things that it refers to.
	Values []string
	// IsWhole means that there is no more to it.
	IsWhole, IsSensitive bool
}

// ForecastKey is the key in Forecasts for a path.
func ForecastKey(path diff.Path) string { return strings.Join(path.Names(), ".") }

func (s *Resource) forecast(leaf diff.Leaf) Forecast {
	if leaf.Kind != drift.Computed || len(s.Forecasts) == 0 {
		return Forecast{}
	}
	return s.Forecasts[ForecastKey(leaf.Path)]
}

// attachments are what a change brings to the resource from elsewhere.
type attachments struct {
	grants []attachedGrant
	rules  []attachedRules
	// unknown names the things whose content the run does not have. admins are the roles among them that are named like an administrator's.
	unknown, admins []string
}

type attachedGrant struct {
	access.Hazard
	thing *attachment.Thing
}

type attachedRules struct {
	network.Rules
	thing *attachment.Thing
}

var noAttachments = &attachments{}

func (s *Resource) attachments() *attachments {
	if s.cachedAttachments != nil {
		return s.cachedAttachments
	}
	s.cachedAttachments = noAttachments
	roles, firewalls := s.grant().gained.Roles(), s.gainedFirewalls()
	if len(roles)+len(firewalls) == 0 || s.Stack == nil {
		return s.cachedAttachments
	}
	found := &attachments{}
	for _, role := range roles {
		s.attachRole(found, attachment.RoleName(s.After, role), role, true)
	}
	for _, name := range firewalls {
		s.attachFirewall(found, name)
	}
	slices.SortStableFunc(found.grants, func(a, b attachedGrant) int { return cmp.Compare(b.Kind, a.Kind) })
	s.cachedAttachments = found
	return found
}

// sideOf returns a thing as it is, where the question is what is wrong now, and else as it will be.
func (s *Resource) sideOf(thing *attachment.Thing) (values any, isWhole bool) {
	if s.isView || s.Observed {
		return thing.Live, true
	}
	return thing.Planned, !thing.IsOpen
}

func (s *Resource) find(kind attachment.Kind, name string) []*attachment.Thing {
	return pie.Filter(s.Stack.Find(kind, name), func(thing *attachment.Thing) bool {
		values, _ := s.sideOf(thing)
		return values != nil
	})
}

// attachRole follows a group on to its own policies, and no further.
func (s *Resource) attachRole(found *attachments, name, role string, follows bool) {
	things := s.find(attachment.Role, name)
	isKnown := len(things) > 0
	for _, thing := range things {
		values, isWhole := s.sideOf(thing)
		policy := append(access.ReadDocuments(values), access.ReadBindings(values)...)
		isKnown = isKnown && isWhole && len(policy) > 0
		for _, hazard := range policy.Hazards(s.ownAccount()) {
			found.grants = append(found.grants, attachedGrant{hazard, thing})
		}
		for _, inner := range policy.Roles() {
			if follows && thing.IsPart() {
				s.attachRole(found, inner, inner, false)
			}
		}
	}
	if isKnown || access.IsKnownRole(role) {
		return
	}
	found.unknown = append(found.unknown, role)
	if len(things) == 0 && access.SaysAdmin(role) {
		found.admins = append(found.admins, role)
	}
}

// oneResource is the type of a binding that holds for one bucket, topic or namespace, however much its role allows there.
var oneResource = lazy.Match(`^(google_|kubernetes_role_binding)`)

var wholeHierarchy = lazy.Match(`^google_(project|folder|organization|billing_account)_iam_`)

// bindsWidely reports whether its roles hold for a whole account, project, subscription, resource group or cluster.
func (s *Resource) bindsWidely() bool {
	scope := diff.Text(diff.Get(s.After, "scope"))
	isInGroup := strings.HasPrefix(scope, "/subscriptions/") && strings.Contains(scope, "/providers/")
	isMachine := strings.HasPrefix(s.Type, "google_compute_instance_iam_") // whose administrator can act as its identity
	return !isInGroup && (isMachine || !oneResource(s.Type) || wholeHierarchy(s.Type))
}

// attachesFirewall picks out a firewall's ID that joins something which is no firewall, nor a rule of one.
func (s *Resource) attachesFirewall(leaf diff.Leaf) bool {
	return leaf.Kind != drift.Removed && leaf.Kind != drift.Reordered && attachment.KindIn(leaf.Path.Name()) == attachment.Firewall &&
		!s.has(catalog.Firewall) && !strings.Contains(s.Type, "_rule") && !s.isOf(catalog.Inert)
}

func (s *Resource) gainedFirewalls() []string {
	var names []string
	for _, leaf := range s.Leaves {
		if !s.attachesFirewall(leaf) {
			continue
		}
		gained := append(diff.Texts(leaf.After), s.forecast(leaf).Values...)
		if leaf.Kind == drift.Computed && !s.forecast(leaf).IsWhole {
			gained = append(gained, notKnownYet)
		}
		names = append(names, drift.Without(gained, diff.Texts(leaf.Within[diff.Was][leaf.Path.Name()]))...)
	}
	return drift.SortedSet(names)
}

func (s *Resource) attachFirewall(found *attachments, name string) {
	things := s.find(attachment.Firewall, name)
	isKnown := !pie.All(things, (*attachment.Thing).IsPart)
	for _, thing := range things {
		values, isWhole := s.sideOf(thing)
		rules := network.ReadRules(thing.Type, values).Where(network.Rule.Admits)
		isKnown = isKnown && isWhole && len(rules.Where(hasUnknownPeer)) == 0
		found.rules = append(found.rules, attachedRules{rules, thing})
	}
	if !isKnown {
		found.unknown = append(found.unknown, name)
	}
}

// quoterOf quotes what may be shown of another resource.
func (s *Resource) quoterOf(thing *attachment.Thing) access.Quoter {
	values, _ := s.sideOf(thing)
	quoting := hazard.Subject{MayShow: s.MayShowIn(values, thing.Sensitive)}
	return quoting.Quote
}

// attachedAt returns the first firewall that it gains with rules of this risk.
func (s *Resource) attachedAt(risk drift.Risk) attachedRules {
	for _, firewall := range s.attachments().rules {
		firewall.Rules = firewall.Where(func(r network.Rule) bool { return r.Risk() == risk && !r.IsForPing() })
		if len(firewall.Rules) > 0 {
			return firewall
		}
	}
	return attachedRules{}
}

// admitting returns the test and the detail of a rule about a firewall that is attached.
func admitting(r rule) rule {
	r.Applies = func(s *Resource) bool { return len(s.attachedAt(r.Risk).Rules) > 0 }
	r.Detail = func(s *Resource) prose.Text {
		firewall := s.attachedAt(r.Risk)
		return prose.Quote(firewall.thing.Address) + " admits " + firewall.Describe(s.quoterOf(firewall.thing))
	}
	return r
}

var openFirewallRules = eitherSide(admitting(rule{
	Name: "open-to-world", Risk: drift.High, When: "a security group that admits everyone is attached",
	Label:     "gets an open firewall",
	Text:      "Applying **attaches a firewall that is open to the whole internet**: {detail}.",
	Checklist: exposureIntended,
}), aftermath{
	Name: "closes-public-access", Label: "has an open firewall",
	Text:      "It got **a firewall that is open to the whole internet** outside {tool}: {detail}.",
	Standing:  "It has **a firewall that is open to the whole internet** now: {detail}.",
	Explained: exposureExplained, Undone: exposureUndone,
	Wakes: func(s *Resource) bool {
		isReachable := diff.Get(s.After, "publicly_accessible") == true || diff.Text(diff.Get(s.After, "public_ip")) != ""
		return isReachable && slices.ContainsFunc(s.attachedAt(drift.High).Rules, network.Rule.IsForDataOrAdministration)
	},
	WakesWhen: "that opens the port of data or administration at a public address",
})

var outsideFirewallRules = eitherSide(admitting(rule{
	Name: "firewall-widened", Risk: drift.Medium, When: "a security group that admits an outside range, or everyone to web ports, is attached",
	Label:     "admits more",
	Text:      "Applying **attaches a firewall that admits outside traffic**: {detail}.",
	Checklist: admittedIntended,
}), aftermath{
	Label:     "admits more",
	Text:      "It got **a firewall that admits outside traffic** outside {tool}: {detail}.",
	Explained: admittedExplained, Undone: admittedUndone,
})

// unknownAttachments lists those that applying makes, or else those that were made outside.
func (s *Resource) unknownAttachments() []string {
	if done := s.outsideChange(); len(s.attachments().unknown) == 0 && done != nil {
		return done.attachments().unknown
	}
	if s.Recreates() || s.RenamedFrom != "" {
		return nil
	}
	return s.attachments().unknown
}

func unknownAttachment(observed bool, when prose.Text) rule {
	return rule{
		Name: hazard.NotJudged, Risk: drift.Medium, When: when, Observed: observed,
		Label:   "not judged",
		Text:    "This run does not show what {detail} allows. Look that up.",
		Applies: func(s *Resource) bool { return len(s.unknownAttachments()) > 0 },
		Detail: func(s *Resource) prose.Text {
			return cmp.Or(s.Quote(s.unknownAttachments()...), "the policy, role or group that is attached")
		},
	}
}

// isJudgedAttachment picks out an attachment that is judged by its content, or has the note that this is not known.
func (s *Resource) isJudgedAttachment(leaf diff.Leaf) bool {
	if diff.FromOutside(leaf) && !s.Observed {
		leaf = leaf.Reversed()
	}
	return s.attachesFirewall(leaf) && leaf.Kind != drift.Modified && (leaf.Kind != drift.Computed || diff.IsEmpty(leaf.Before))
}
