package code

import (
	"maps"
	"regexp"
	"slices"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
)

// This file finds what goes into the providers' settings. A plan does not hold them, and an apply works them out again.

var (
	// callersOwn matches the settings that say who calls or how patiently, and those whose effect a plan shows. All others count.
	callersOwn = regexp.MustCompile(`token|password|secret|credential|profile|assume_role|impersonat|oidc|auth|login|cert|retr(y|ies)|timeout|proxy` +
		`|^(exec|user|username|config_paths?|shared_config_files|alias|version|features|ignore_tags)$|^(client|skip|default)_|(^|_)use_|(^|_)key(_|$)`)
	// namesPlace matches those that say where, and so hold no secret.
	namesPlace = regexp.MustCompile(`(^|_)(host|region|zone|project|endpoints?|url|address|server|port|database|namespace|context|owner` +
		`|organization|(subscription|tenant|account)_ids?)$`)
)

// ProviderSources lists those of all the providers' settings that could send a change elsewhere, the ones that name a place apart.
func (t *Tree) ProviderSources(isKnown func(Source) bool) (places, others []Source) {
	if t == nil {
		return nil, nil
	}
	forPlaces, forOthers := t.newSearch(isKnown), t.newSearch(isKnown)
	for _, key := range slices.Sorted(maps.Keys(t.Modules)) {
		blocks := t.Modules[key].blocks("provider", "name")
		if len(blocks) == 0 {
			continue
		}
		scope := t.scopeOf([]string{key})
		follow := func(name string, expr hcl.Expression) {
			search := forOthers
			if namesPlace.MatchString(name) {
				search = forPlaces
			}
			search.trace.follow(Definition{Scope: scope, Expr: expr})
		}
		for _, block := range blocks {
			eachSetting(block.Body, follow)
		}
	}
	return forPlaces.found, forOthers.found
}

// eachSetting visits those that are not the caller's own, also inside blocks and objects.
func eachSetting(body hcl.Body, visit func(name string, expr hcl.Expression)) {
	attributes, _ := body.JustAttributes() // it complains of blocks, and still returns the attributes
	for name, attribute := range attributes {
		eachMember(name, attribute.Expr, visit)
	}
	for _, block := range nativeBlocksIn(body) {
		name := pie.FirstOr(block.Labels, block.Type) // a dynamic block's label is its type
		switch {
		case callersOwn.MatchString(name):
		case namesPlace.MatchString(name): // as in `endpoints`, whose settings are named for services
			eachSetting(block.Body, func(_ string, expr hcl.Expression) { visit(name, expr) })
		default:
			eachSetting(block.Body, visit)
		}
	}
}

func eachMember(name string, expr hcl.Expression, visit func(name string, expr hcl.Expression)) {
	if callersOwn.MatchString(name) {
		return
	}
	pairs, notMap := hcl.ExprMap(expr)
	if notMap.HasErrors() {
		visit(name, expr)
	}
	for _, pair := range pairs {
		eachMember(Text(constant(pair.Key)), pair.Value, visit)
	}
}
