package access

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/text/lazy"
)

// This file compares the policies of Vault, Consul and Nomad. In those, only the closest rule for a path counts,
// so a rule that goes can give more, and one that comes can give less.

type pathLanguage struct {
	// blocks moves the rules out of the document, and leaves there what it does not know.
	blocks func(document map[string]any, add func(path string, fields map[string]any))
	// levels spells out the values of a rule's "policy".
	levels map[string][]string
	rate   func(Statement) Kind
}

type pathRule struct {
	capabilities []string
	// unread has its other settings, such as limits on parameters.
	unread string
}

type pathRules map[string]pathRule

var vault = pathLanguage{
	blocks: func(document map[string]any, add func(string, map[string]any)) {
		eachLabelled(document["path"], func(path string, fields map[string]any) { add(strings.TrimPrefix(path, "/"), fields) })
		delete(document, "path")
	},
	levels: map[string][]string{
		"read":  {"read", "list"},
		"write": {"create", "read", "update", "delete", "list"},
		"sudo":  {"create", "read", "update", "delete", "list", "sudo"},
	},
	rate: rateVault,
}

// consul serves for Nomad too. A rule's path is its kind and its name, as in key:app/*.
var consul = pathLanguage{
	blocks: func(document map[string]any, add func(string, map[string]any)) {
		for block, value := range document {
			kind, isPrefix := strings.CutSuffix(block, "_prefix")
			first := pie.First(diff.Maps(value))
			switch {
			case diff.Text(value) != "":
				add(kind, map[string]any{"policy": value})
			case first == nil:
				continue
			case diff.Text(first["policy"]) != "" || len(diff.Maps(first["capabilities"])) == 0 && first["capabilities"] != nil:
				pie.Each(diff.Maps(value), func(fields map[string]any) { add(kind, fields) })
			case isPrefix:
				eachLabelled(value, func(name string, fields map[string]any) { add(kind+":"+name+"*", fields) })
			default:
				eachLabelled(value, func(name string, fields map[string]any) { add(kind+":"+name, fields) })
			}
			delete(document, block)
		}
	},
	levels: map[string][]string{"list": {"list", "read"}, "write": {"write", "list", "read"}},
	rate:   rateConsul,
}

func eachLabelled(blocks any, visit func(label string, fields map[string]any)) {
	for _, labelled := range diff.Maps(blocks) {
		for _, label := range slices.Sorted(maps.Keys(labelled)) {
			bodies := diff.Maps(labelled[label])
			if len(bodies) == 0 {
				bodies = []map[string]any{{"": labelled[label]}} // so that it counts as unread
			}
			for _, fields := range bodies {
				visit(label, fields)
			}
		}
	}
}

func (l pathLanguage) read(text string) (rules pathRules, unread string, ok bool) {
	document, ok := decodeHCL(text)
	rules = pathRules{}
	l.blocks(document, func(path string, fields map[string]any) {
		given := diff.Texts(fields["capabilities"])
		for _, level := range diff.Texts(fields["policy"]) {
			given = append(given, l.levels[level]...)
			if l.levels[level] == nil {
				given = append(given, level)
			}
		}
		delete(fields, "capabilities")
		delete(fields, "policy")
		same := rules[path]
		rules[path] = pathRule{append(same.capabilities, drift.Without(given, same.capabilities)...), same.unread + exactly(fields)}
	})
	return rules, exactly(document), ok
}

func (l pathLanguage) compare(before, after string) Difference {
	was, unreadBefore, isReadBefore := l.read(before)
	willBe, unreadAfter, isReadAfter := l.read(after)
	if !isReadBefore || !isReadAfter {
		return Difference{}
	}
	found := Difference{IsRead: true, IsPartial: unreadBefore != unreadAfter}
	for _, path := range probes(was, willBe) {
		old, next := was.at(path), willBe.at(path)
		found.Gained = append(found.Gained, l.beyond(path, next, old)...)
		found.Lost = append(found.Lost, l.beyond(path, old, next)...)
		found.IsPartial = found.IsPartial || old.unread != next.unread
	}
	return found
}

func (r pathRule) denies() bool { return slices.Contains(r.capabilities, "deny") }

// beyond counts a denial that goes even where nothing here allows the path, since a token's other policies may.
func (l pathLanguage) beyond(path string, rule, other pathRule) Policy {
	if rule.denies() {
		return nil
	}
	var gained Policy
	at := Names{Patterns: []string{path}}
	if other.denies() {
		gained = append(gained, Statement{Deny: true, Actions: Names{Patterns: []string{"*"}}, Resources: at})
		other = pathRule{}
	}
	if capabilities := drift.Without(rule.capabilities, other.capabilities); len(capabilities) > 0 {
		gained = append(gained, Statement{Actions: Names{Patterns: capabilities}, Resources: at, rate: l.rate})
	}
	return gained
}

// probes lists the paths at which two policies can differ, shortest first: those of their rules, and where two of those cross.
func probes(before, after pathRules) []string {
	const mostCrossed = 200
	written := drift.SortedSet(slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)))
	paths := slices.Clone(written)
	for _, one := range pie.Top(pie.Filter(written, func(path string) bool { return strings.Contains(path, "+") }), mostCrossed) {
		for _, other := range written {
			if both := crossing(one, other); coversPath(one, both) && coversPath(other, both) {
				paths = append(paths, both)
			}
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	return slices.Compact(paths)
}

// crossing fills the wildcards of the longer path from the shorter.
func crossing(one, other string) string {
	long, short := strings.Split(one, "/"), strings.Split(other, "/")
	if len(long) < len(short) {
		long, short = short, long
	}
	for i, segment := range short {
		switch {
		case long[i] == "*", long[i] == "+" && !strings.HasSuffix(segment, "*"):
			long[i] = segment
		case long[i] == "+" && segment != "*":
			long[i] = strings.TrimSuffix(segment, "*")
		}
	}
	return strings.Join(long, "/")
}

// at returns the rule that counts for a path, which may be a pattern itself.
func (rules pathRules) at(path string) pathRule {
	var closest pathRule
	best, isFound := "", false
	for pattern, rule := range rules {
		if coversPath(pattern, path) && (!isFound || precedence(pattern, best) > 0) {
			best, closest, isFound = pattern, rule, true
		}
	}
	return closest
}

// precedence is Vault's order: a later wildcard wins, then no final *, fewer +, and the longer path.
func precedence(a, b string) int {
	firstWildcard := func(pattern string) uint { return uint(strings.IndexAny(pattern, "+*")) } //nolint:gosec // none comes last
	return cmp.Or(
		cmp.Compare(firstWildcard(a), firstWildcard(b)),
		cmp.Compare(strings.Count(b, "*"), strings.Count(a, "*")),
		cmp.Compare(strings.Count(b, "+"), strings.Count(a, "+")),
		cmp.Compare(len(a), len(b)),
		cmp.Compare(a, b),
	)
}

// coversPath knows + for one segment, and a final * for all the rest.
func coversPath(wide, narrow string) bool {
	prefix, isGlob := strings.CutSuffix(wide, "*")
	wanted, given := strings.Split(prefix, "/"), strings.Split(narrow, "/")
	if len(given) < len(wanted) || !isGlob && (len(given) > len(wanted) || strings.HasSuffix(narrow, "*")) {
		return false
	}
	for i, segment := range wanted {
		startsRest := isGlob && i == len(wanted)-1 && strings.HasPrefix(given[i], segment)
		if segment != "+" && segment != given[i] && !startsRest {
			return false
		}
	}
	return true
}

var (
	// vaultControls is where writing changes what some token may do, or what is recorded of it.
	vaultControls = lazy.Match(`^(sys/(polic|auth|audit|raw|plugins|generate-root|rekey|seal)|identity/(entity|group|\*)` +
		`|auth/(\*|[^/]+/(\*|create|roles?/[^/]*$|users|groups|config|certs)))`)
	// wholeMount is all that an engine holds. Version 2 of the key-value engine puts a word before the names.
	wholeMount = lazy.Match(`^[^/]*(/(data|metadata|delete|destroy|creds|\+))*/?\*$`)
)

func (s Statement) onlyUses(capabilities ...string) bool {
	return len(drift.Without(s.Actions.Patterns, capabilities)) == 0
}

func rateVault(s Statement) Kind {
	path := s.Resources.Patterns[0]
	writes := !s.onlyUses("read", "list")
	switch {
	case writes && coversPath(path, "sys/policies/acl/*") && coversPath(path, "sys/auth/*"):
		return Administrator
	case slices.Contains(s.Actions.Patterns, "sudo"), writes && vaultControls(path):
		return Escalation
	case wholeMount(path) && !s.onlyUses("list"):
		return Wildcard
	}
	return 0
}

func rateConsul(s Statement) Kind {
	path := s.Resources.Patterns[0]
	writes := !s.onlyUses("read", "list")
	switch {
	case writes && (path == "acl" || path == "operator"):
		return Administrator
	case writes && (strings.HasSuffix(path, ":*") || !strings.Contains(path, ":")), path == "key:*":
		return Wildcard
	}
	return 0
}
