package code

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"driftbot/internal/drift/diff"
)

// This file reads which providers a stack asks for, and which it has locked.

// A Requirement is one module's wish. Source is as it was written, and Version may be "".
type Requirement struct{ Source, Version string }

// Requirements lists those of every module, in a fixed order.
func (t *Tree) Requirements() []Requirement {
	var all []Requirement
	for _, module := range t.Distinct() {
		sources := map[string]string{}
		for _, block := range module.toolSettings("required_providers") {
			attributes, _ := block.Body.JustAttributes()
			for name, attribute := range attributes {
				all = append(all, requirementOf(name, attribute.Expr))
				sources[name] = all[len(all)-1].Source
			}
		}
		for _, block := range module.blocks("provider", "name") {
			all = append(all, Requirement{cmp.Or(sources[block.Labels[0]], block.Labels[0]), literal(block.Body, "version")})
		}
	}
	slices.SortFunc(all, func(a, b Requirement) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Version, b.Version))
	})
	return slices.Compact(all)
}

func requirementOf(name string, expr hcl.Expression) Requirement {
	text := func(expr hcl.Expression) string { return Text(constant(expr)) }
	pairs, problems := hcl.ExprMap(expr)
	if problems.HasErrors() { // only a version, as before Terraform 0.13
		return Requirement{name, text(expr)}
	}
	fields := map[string]string{}
	for _, pair := range pairs {
		fields[text(pair.Key)] = text(pair.Value)
	}
	return Requirement{cmp.Or(fields["source"], name), fields["version"]}
}

// Constraints returns the versions that are asked of any provider with this one's type.
func Constraints(requirements []Requirement, address string) (constraints []string) {
	for _, r := range requirements {
		if r.Version != "" && strings.EqualFold(path.Base(r.Source), path.Base(address)) {
			constraints = append(constraints, r.Version)
		}
	}
	return constraints
}

// A Lock is one provider in a lock file.
type Lock struct {
	Address, Version string
	Hashes           []string
}

// ReadLocks returns nothing for a file that is missing or does not parse.
func ReadLocks(path string) (locks []Lock) {
	text, _ := os.ReadFile(path)
	file, problems := parse(path, text)
	if problems.HasErrors() {
		return nil
	}
	for _, block := range blocksIn(file.Body, "provider", "name") {
		hashes := diff.Scalars(toData(constant(attribute(block.Body, "hashes"))))
		locks = append(locks, Lock{Address: block.Labels[0], Version: literal(block.Body, "version"), Hashes: hashes})
	}
	return locks
}

var word = regexp.MustCompile(`[\w-]+`)

// Words returns every word of the code. That has each type that it names, in whatever kind of block.
func (t *Tree) Words() map[string]bool {
	words := map[string]bool{}
	for _, file := range t.Files() {
		for _, found := range word.FindAll(file.Text, -1) {
			words[string(found)] = true
		}
	}
	return words
}
