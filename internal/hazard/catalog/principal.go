package catalog

import (
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// readPrincipal finds an administrator's role or a name for everyone, in any list and anywhere in an identity or a grant.
func (t *Type) readPrincipal(leaf diff.Leaf) (Reading, bool) {
	if !isElement(leaf) && t.Class != Access {
		return Reading{}, false
	}
	if IsEveryone(leaf.Before) != IsEveryone(leaf.After) && t.Class != Guard {
		return Reading{AllowList, weakerIf(IsEveryone(leaf.After))}, true
	}
	isAdministrator := func(value any) bool {
		grammar := &common().Grammar
		role := strings.ToLower(diff.Text(value))
		isRight := t.Class == Access && isElement(leaf) // elsewhere "admin" may be a path, a host or a login
		return role != "" && (grammar.AdministratorRoles.matches(role) || isRight && grammar.AdministratorWords.matches(role))
	}
	if isAdministrator(leaf.Before) != isAdministrator(leaf.After) {
		return Reading{Administration, weakerIf(isAdministrator(leaf.After))}, true
	}
	return Reading{}, false
}

// IsEveryone reports whether the value is a well-known name for everyone, also after a prefix such as "group:".
func IsEveryone(value any) bool {
	text, _ := value.(string)
	name := text[strings.LastIndex(text, ":")+1:]
	for _, everyone := range common().Grammar.Everyone {
		if strings.EqualFold(name, everyone) {
			return true
		}
	}
	return false
}

// IsPlainRole reports whether the value is a role that gives a team's member no say over it.
func IsPlainRole(value any) bool {
	return common().Grammar.PlainRoles.matches(strings.ToLower(diff.Text(value)))
}

// readNone takes a choice that becomes "none" for the switch of what its own name, or its block's, describes.
func (t *Type) readNone(leaf diff.Leaf, names []string) (Reading, bool) {
	isNone := func(value any) bool { return strings.EqualFold(diff.Text(value), "none") }
	if leaf.Kind != drift.Modified || isNone(leaf.Before) == isNone(leaf.After) || IsOn(leaf.Before) == IsOn(leaf.After) {
		return Reading{}, false
	}
	_, isChoice := wordsOf(leaf.Path.Name()).ending(common().Grammar.Choices)
	if !isChoice {
		return Reading{}, false
	}
	for end := len(names); end > max(0, len(names)-2); end-- {
		for _, m := range t.matchesAt(attribute{names: names[:end]}) {
			if m.Safe == On && !m.turned && (m.Means == Authentication || m.Means == Encryption) {
				return Reading{m.Means, weakerIf(isNone(leaf.After))}, true
			}
		}
	}
	return Reading{}, false
}
