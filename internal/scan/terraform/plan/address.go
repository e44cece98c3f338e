package plan

import (
	"slices"
	"strings"

	"driftbot/internal/drift/redact"
	"driftbot/internal/text/lazy"
)

var instanceKey = lazy.Regexp(`\[(?:"(?:[^"\\]|\\.)*"|\d+)\]`)

// declared returns the address without instance keys, as the code and `depends_on` have it.
func declared(address string) string { return replaceKeys(address, "") }

// family returns the address with every instance key as [*], or "" when it has none.
func family(address string) string {
	if general := replaceKeys(address, "[*]"); general != address {
		return general
	}
	return ""
}

func replaceKeys(address, with string) string {
	if !strings.Contains(address, "[") {
		return address
	}
	if name, index, _ := strings.Cut(address, "["); strings.TrimLeft(index, "0123456789") == "]" { // the usual case, and far quicker
		return name + with
	}
	return instanceKey().ReplaceAllLiteralString(address, with)
}

// split separates a declared address into the names of its module calls and the rest.
func split(declaredAddress string) (modules []string, local string) {
	parts := strings.Split(declaredAddress, ".")
	for len(parts) > 2 && parts[0] == "module" {
		modules, parts = append(modules, parts[1]), parts[2:]
	}
	return modules, strings.Join(parts, ".")
}

// shown masks any instance key that is a copy of a secret, and the keys beside one: a secret's old value is known only as such a key.
func (r *reader) shown(address string) string {
	if !strings.Contains(address, `["`) {
		return address
	}
	if r.keyedBySecrets == nil {
		r.findSecretKeys()
	}
	masked := instanceKey().ReplaceAllStringFunc(address, r.out.Name)
	if masked == address && r.keyedBySecrets[declared(address)] && r.leaving[address] {
		return replaceKeys(address, `["`+redact.Hidden+`"]`)
	}
	return masked
}

func (r *reader) findSecretKeys() {
	r.keyedBySecrets, r.leaving = map[string]bool{}, map[string]bool{}
	for i := range r.plan.Changes {
		c := &r.plan.Changes[i]
		switch {
		case slices.Equal(c.Change.Actions, []string{"delete"}):
			r.leaving[c.Address] = true
		case strings.Contains(c.Address, `["`) && instanceKey().ReplaceAllStringFunc(c.Address, r.out.Name) != c.Address:
			r.keyedBySecrets[declared(c.Address)] = true
		}
	}
}
