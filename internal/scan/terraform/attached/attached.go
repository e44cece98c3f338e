// Package attached finds what is attached to a managed resource and is in no code.
//
// A provider reads a security group's rules, or a role's policies, into the resource that holds
// them, and a plan leaves them alone unless that resource's own block lists them. So the package
// compares the holder with the resources that declare its parts, and never with an earlier state:
// an apply cannot make a finding go away. It does no I/O.
package attached

import (
	"cmp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// A Slot is an attribute in which a provider lists what is attached to a resource.
type Slot struct {
	Holders   []string
	Attribute string
	// Blocks means that the holder's code can fill it with dynamic blocks.
	Blocks bool
	// By lists the resources that declare its parts.
	By []Declarer
	// names are the holder's attributes that a declarer may know it by. Several in one are joined by "+".
	names []string
	// local means that a name holds only within an account.
	local bool
	// parts splits the attribute's value. It leaves out what the cloud puts there itself.
	parts func(value, holder any) []part
}

// A part is one rule, route or policy. One with no key can only be declared along with all the others.
type part struct {
	key   string
	value any
}

// A Declarer is a type of resource that declares parts of a holder.
type Declarer struct {
	Type string
	// Holder is the attribute that names the holder. Two that name it together are joined by "+".
	Holder string
	// keys lists the parts that it declares. Without it, it declares the whole slot.
	keys func(values any) []string
}

// everyPart is the key of a slot that is declared as a whole.
const everyPart = "*"

// Stack is what one stack's resources declare.
type Stack struct {
	// Account is the one that the stack is in, if that is known.
	Account string
	// Elsewhere reports whether another stack made the claim.
	Elsewhere func(claim string) bool

	claims map[claim]bool
	// held has the holders that the stack manages itself, and served those for which it declares some part.
	held, served map[holding]bool
}

// A holding is one slot of one holder.
type holding struct {
	slot   *Slot
	holder string
}

type claim struct {
	holding
	part string
}

// hash is how other stacks, and the cache, know the claim.
func (c claim) hash(account string) string {
	if !c.slot.local {
		account = ""
	}
	return drift.Hash(c.slot.Holders[0], c.slot.Attribute, account, c.holder, c.part)
}

// Concerns reports whether resources of this type hold or declare anything.
func Concerns(resourceType string) bool { return slices.Contains(Types(), resourceType) }

// Add records one resource, as it is or as it will be.
func (s *Stack) Add(resourceType string, values any) {
	if s.claims == nil {
		s.claims = map[claim]bool{}
		s.held = map[holding]bool{}
		s.served = map[holding]bool{}
	}
	for _, slot := range Slots {
		if slices.Contains(slot.Holders, resourceType) {
			for _, own := range slot.holdings(values) {
				s.held[own] = true
			}
		}
		for _, declarer := range slot.By {
			if declarer.Type == resourceType {
				s.declare(slot, declarer, values)
			}
		}
	}
}

func (s *Stack) declare(slot *Slot, declarer Declarer, values any) {
	keys := []string{everyPart}
	if declarer.keys != nil {
		keys = declarer.keys(values)
	}
	for _, holder := range namesIn(values, declarer.Holder) {
		for _, key := range keys {
			s.claims[claim{holding{slot, holder}, key}] = true
			s.served[holding{slot, holder}] = true
		}
	}
}

// ForOthers lists the claims on holders that the stack does not manage itself.
func (s *Stack) ForOthers() []string {
	var hashes []string
	for c := range s.claims {
		if !s.held[c.holding] {
			hashes = append(hashes, c.hash(s.Account))
		}
	}
	slices.Sort(hashes)
	return hashes
}

// Serves reports whether some resource of the stack declares a part of this slot.
func (s *Stack) Serves(slot *Slot, holder any) bool {
	return slices.ContainsFunc(slot.holdings(holder), func(own holding) bool { return s.served[own] })
}

// Undeclared returns the slot's attribute with only the parts that nothing declares, or nil. It leaves out those that known has.
func (s *Stack) Undeclared(slot *Slot, holder, known any) any {
	holdings := slot.holdings(holder)
	isDeclaredHere := func(key string) bool {
		return slices.ContainsFunc(holdings, func(own holding) bool { return s.claims[claim{own, key}] })
	}
	isDeclaredElsewhere := func(key string) bool {
		return slices.ContainsFunc(holdings, func(own holding) bool {
			return s.Elsewhere(claim{own, key}.hash(s.Account)) || s.Elsewhere(claim{own, key}.hash(""))
		})
	}
	old := map[string]bool{}
	for _, p := range slot.parts(diff.Get(known, slot.Attribute), known) {
		old[cmp.Or(p.key, diff.Canonical(p.value))] = true
	}
	var undeclared []any
	for _, p := range slot.parts(diff.Get(holder, slot.Attribute), holder) {
		key := cmp.Or(p.key, diff.Canonical(p.value))
		if !old[key] && !isDeclaredHere(key) && !isDeclaredHere(everyPart) && !isDeclaredElsewhere(key) && !isDeclaredElsewhere(everyPart) {
			undeclared = append(undeclared, p.value)
		}
	}
	if len(undeclared) == 0 {
		return nil
	}
	if _, isText := diff.Get(holder, slot.Attribute).(string); isText {
		return undeclared[0]
	}
	slices.SortFunc(undeclared, func(a, b any) int { return cmp.Compare(diff.Canonical(a), diff.Canonical(b)) })
	return undeclared
}

func (s *Slot) holdings(holder any) []holding {
	var holdings []holding
	for _, attributes := range s.names {
		for _, name := range namesIn(holder, attributes) {
			holdings = append(holdings, holding{s, name})
		}
	}
	return holdings
}

// namesIn returns the names in lower case, since Azure may read one back in other capitals.
func namesIn(values any, attributes string) []string {
	if scope, name, isScoped := strings.Cut(attributes, "+"); isScoped {
		return []string{strings.ToLower(diff.Text(diff.Get(values, scope)) + "/" + diff.Text(diff.Get(values, name)))}
	}
	var names []string
	for _, name := range diff.Scalars(diff.Get(values, attributes)) {
		if name != "" {
			names = append(names, strings.ToLower(name))
		}
	}
	return names
}
