package inventory

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/attachment"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/provider"
)

// This file keeps what the states hold, as far as a search needs it.

// A holder is a managed resource.
type holder struct {
	// address has no instance keys, so it is only the code's own words.
	target, address string
	// account and region are "" when it could be in any.
	account, region string
}

func (h *holder) isIn(account, region string) bool {
	return (h.account == "" || account == "" || h.account == account) && (h.region == "" || region == "" || h.region == region)
}

func compareHolders(a, b *holder) int {
	return cmp.Or(cmp.Compare(a.target, b.target), cmp.Compare(a.address, b.address))
}

// A claim is a managed resource's word that an object is in code.
type claim struct {
	*holder
	// isWhole means that so are the object's parts.
	isWhole bool
}

type heldThing struct {
	*holder
	thing *attachment.Thing
}

type holdings struct {
	// claims are by type, and then by key.
	claims map[string]map[string][]claim
	// rules has the keys of those that are resources of their own.
	rules map[string]bool
	// places has the resources by their cloud's own ID for anything.
	places map[string][]*holder
	// pointers has, for each short text in a state, the resources that have it.
	pointers map[string][]*holder
	// things are the policies and firewalls that something in no code may have attached.
	things []heldThing
	// regions are by account.
	regions map[string][]string
}

func newHoldings() holdings {
	return holdings{
		claims: map[string]map[string][]claim{}, rules: map[string]bool{},
		places: map[string][]*holder{}, pointers: map[string][]*holder{}, regions: map[string][]string{},
	}
}

// add reports whether the stack has anything in a cloud that is searched.
func (h *holdings) add(target string, stack Stack) (hasAny bool) {
	accounts := drift.SortedSet(pie.Map(stack.Access, func(a Access) string { return a.Account }))
	isSearched := func(resourceType string) bool {
		cloud := cloudOf(resourceType)
		return cloud != nil && len(cloud.Kinds) > 0
	}
	stack.Plan.EachStored(isSearched, func(resource plan.Stored) {
		hasAny = true
		cloud := cloudOf(resource.Type)
		own := &holder{target: target, address: resource.Declared, region: textAt(resource.Values, cloud.RegionSetting)}
		if place := cloud.Place.FindStringSubmatch(textAt(resource.Values, cloud.PlaceAttribute)); place != nil {
			own.region = cmp.Or(own.region, place[1])
			own.account = place[2]
		}
		if own.account == "" && len(accounts) == 1 {
			own.account = accounts[0]
		}
		if own.account != "" && slices.Contains(accounts, own.account) && !slices.Contains(h.regions[own.account], own.region) {
			h.regions[own.account] = append(h.regions[own.account], own.region)
		}
		if id := textAt(resource.Values, cloud.PlaceAttribute); id != "" {
			h.places[id] = append(h.places[id], own)
		}
		h.addClaims(cloud, own, resource)
		h.addPointers(own, resource.Values)
		if attachment.CanBeAttached(resource.Type, false) {
			thing := &attachment.Thing{Address: own.address, Type: resource.Type, Live: resource.Values, Sensitive: resource.Sensitive}
			h.things = append(h.things, heldThing{own, thing})
		}
	})
	return hasAny
}

func (h *holdings) addClaims(cloud *catalog.Cloud, own *holder, resource plan.Stored) {
	for _, kind := range cloud.Kinds {
		for _, spelling := range kind.Rules.Also {
			if spelling.Type == resource.Type && (spelling.When == nil || fits(spelling.When, resource.Values)) {
				pie.Each(keysOf(resource.Values, spelling.Key), func(key string) { h.rules[ruleKey(key)] = true })
			}
		}
		for _, spelling := range append([]catalog.Spelling{{Type: kind.Type, Key: kind.Key}}, kind.Also...) {
			if spelling.Type != resource.Type {
				continue
			}
			if h.claims[kind.Type] == nil {
				h.claims[kind.Type] = map[string][]claim{}
			}
			for _, key := range keysOf(resource.Values, spelling.Key) {
				h.claims[kind.Type][key] = append(h.claims[kind.Type][key], claim{own, spelling.Whole})
			}
		}
	}
}

func (h *holdings) addPointers(own *holder, values provider.Values) {
	const shortest, longest = 10, 200 // a shorter text is the same by chance
	for _, text := range drift.SortedSet(diff.Scalars(values)) {
		if len(text) >= shortest && len(text) <= longest {
			h.pointers[text] = append(h.pointers[text], own)
		}
	}
}

// claimOn returns the first claim on an object, or nil.
func (h *holdings) claimOn(kind *catalog.Kind, key, account, region string) *claim {
	if kind.Shared {
		account = ""
	}
	if kind.Shared || kind.Global {
		region = ""
	}
	claims := pie.Filter(h.claims[kind.Type][key], func(c claim) bool { return c.isIn(account, region) })
	if len(claims) == 0 || key == "" {
		return nil
	}
	first := slices.MinFunc(claims, func(a, b claim) int { return compareHolders(a.holder, b.holder) })
	first.isWhole = slices.ContainsFunc(claims, func(c claim) bool { return c.isWhole })
	return &first
}

// ruleKey spells a rule's missing port, its 0 and its -1 alike, since each type has its own way to say any.
func ruleKey(key string) string {
	parts := strings.Split(key, keySeparator)
	return strings.Join(pie.Map(parts, func(part string) string {
		if part == "0" || part == "-1" {
			return ""
		}
		return part
	}), keySeparator)
}

// withoutDeclaredRules returns an object's values without what other resources declare on it.
func (h *holdings) withoutDeclaredRules(e *entry) provider.Values {
	rules := e.kind.Rules
	if rules.Blocks == "" {
		return e.values
	}
	var left []any
	for _, block := range diff.Maps(e.values[rules.Blocks]) {
		start := e.key + keySeparator + keysOf(block, rules.Key)[0] + keySeparator
		rest := maps.Clone(block)
		for _, list := range rules.Lists {
			admitted, _ := block[list].([]any)
			rest[list] = pie.FilterNot(admitted, func(whom any) bool { return h.rules[ruleKey(start+diff.Text(whom))] })
		}
		left = append(left, rest)
	}
	values := maps.Clone(e.values)
	values[rules.Blocks] = left
	return values
}
