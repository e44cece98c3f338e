package redact

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
)

// A harmlessKind is a kind of attribute whose value may be shown. Both the name
// and the value's shape must fit, so that a secret put in a field called
// "version" stays hidden.
type harmlessKind struct {
	name  func(string) bool // matches the end of the attribute's dotted path, in lower-case words
	shape func(string) bool
}

func kind(names, shape string) harmlessKind {
	return kindOf(names, whole(shape))
}

func kindOf(names string, shape func(string) bool) harmlessKind {
	return harmlessKind{lazy.Match(`(^|[_.])(` + names + `)$`), shape}
}

func whole(shape string) func(string) bool {
	return lazy.Match(`^(` + shape + `)$`)
}

const (
	quantity = `-?\d{1,15}(\.\d{1,6})? ?(%|[a-zA-Z]{1,3})?`
	// A keyword's words are in one case or in CamelCase, or are short codes such as r6g and D2s. A password is neither.
	keywordPart = `([A-Z]?[a-z]{1,20}([A-Z][a-z]{1,15}){0,5}[A-Z]{0,4}|[A-Z]{1,16}[a-z]{0,12}|([A-Za-z]{0,4}|[a-z]*(east|west|north|south|central)|python|nodejs|dotnet|redis|mysql|postgres)\d{1,5}[a-z]{0,7}\d?)`
	keyword     = keywordPart + `([ ._/:-]` + keywordPart + `){0,5}`
	address     = `\*|[0-9]{1,3}(\.[0-9]{1,3}){3}(/\d{1,2})?|[0-9a-fA-F]{0,4}(:[0-9a-fA-F]{0,4}){2,7}(/\d{1,3})?|Internet|VirtualNetwork|Any`
)

// harmlessKinds add the kinds whose values are words, for which only the name can vouch.
var harmlessKinds = append(slices.Clip(shapedKinds),
	kind(`owner|group|groups`, `[a-z_][a-z0-9_-]{0,31}|\d{1,10}`),
	kind(`ensure|state|status|enable|enabled|mode`, `[a-z][a-z_-]{0,15}|[A-Z][a-z]{1,15}|[A-Z][A-Z_]{1,23}`),
	kind(`type|types|class|class_name|tier|sku|sku_name|(vm|instance)_size|engine|runtime|protocol|direction|access|effect|acl|region|zones?|location|strategy`+
		`|(pull|restart|reclaim|deletion|dns|concurrency)_policy|algorithm|log_level|visibility|fstype`, keyword+`|-1|\*`),
)

var shapedKinds = []harmlessKind{
	kind(`version|revision|release|tag|ensure`, `[~^<>= ]*v?\d{1,8}([.:]\d{1,8}){0,4}([.~+-][a-z0-9]{1,12}){0,4}|latest|stable|[A-Z]+(_\d+)+|TLS(v|_)?1[._]\d`),
	kind(`image|image\.repository|ami|image_id|chart`, `[a-z0-9.][a-z0-9._/-]{0,120}(:\d{1,5}/[a-z0-9._/-]{1,120})?(:v?[a-z0-9][a-z0-9._-]{0,63})?(@sha256:[0-9a-f]{64})?`),
	kind(`replicas?|count|size|capacity|cpus?|cores|memory|storage|iops|throughput|length|limit|min|max|(min|max|num)_[a-z_]+|timeout|ttl|interval|period|retention`+
		`|seconds|minutes|hours|days|[kmgt]i?b|percent|percentage|threshold|weight|priority|retries|workers|threads|parallelism|concurrency|uid|gid|run_as_user|age`, quantity),
	kind(`ports?|port_ranges?`, `\*|\d{1,5}(-\d{1,5})?|https?`),
	kind(`cidrs?|cidr_blocks?|cidr_range|cidr_ipv[46]|ip_ranges?|(source|destination)_ranges|address_(prefix|prefixes|space)|ip_address|ip_rules|authorized_networks\.value|records|rrdatas`, address),
	kind(`mode|permissions?|umask`, `[0-7]{3,5}|[ugoa]*[=+-][rwxXst]*(,[ugoa]*[=+-][rwxXst]*)*`),
	kind(`taints?\.(key|value)`, `[a-z0-9][a-z0-9./-]{0,80}`),
	kind(`statement\.(not_)?action|^action`, `\*|[a-z0-9-]{1,32}:[A-Za-z0-9*]{1,64}`),
	kind(`role|role_definition_name|policy_arn`, `roles/[A-Za-z.]{1,64}|Owner|Contributor|Reader|arn:aws:iam::aws:policy/[\w/-]{1,80}`),
	kind(`verbs`, `\*|[a-z]{1,16}`),
	kind(`statement\.(resource|principal|principal\.aws)|members?`, `\*|allUsers|allAuthenticatedUsers`),
	kind(`schedule`, `[\d*/,? -]{9,40}|@[a-z]{5,8}`),
	// A line that sets an SSH server's switch, or that gives a user or group all of sudo.
	kind(`line|content`, `(Permit[A-Za-z]{4,20}|[A-Za-z]{3,24}Authentication) (yes|no|prohibit-password|without-password)\n?`+
		`|%?[a-z_][a-z0-9_-]{0,31} +ALL ?= ?\(ALL(:ALL)?\) +(NOPASSWD: ?)?ALL\n?`),
	kind(`shell`, `(/usr)?/s?bin/[a-z]{1,10}`),
}

// harmlessNames remembers the shapes that each attribute's name allows, since a report repeats a few names many times.
type harmlessNames map[[3]string]*harmlessName

type harmlessName struct {
	shapes []func(string) bool
	// verdicts has its first few values, which are often all that it has.
	verdicts map[string]bool
}

// fits reports whether the value is a flag, or fits a harmless kind of attribute.
func (h *harmlessNames) fits(path diff.Path, text string) bool {
	return isFlag(text) || h.fit(harmlessKinds, path, text)
}

// isFlag also takes what stands for an empty selector or text.
func isFlag(text string) bool {
	return text == "true" || text == "false" || text == "{}" || text == `""`
}

// fit must always be given the same kinds.
func (h *harmlessNames) fit(kinds []harmlessKind, path diff.Path, text string) bool {
	names := path.Names()
	var last [3]string
	names = last[:copy(last[:], names[max(0, len(names)-len(last)):])]
	name, known := (*h)[last]
	if !known {
		name = &harmlessName{}
		dotted := strings.Join(pie.Map(names, ident.Snake), ".")
		for _, k := range kinds {
			if k.name(dotted) {
				name.shapes = append(name.shapes, k.shape)
			}
		}
		if *h == nil {
			*h = harmlessNames{}
		}
		(*h)[last] = name
	}
	return len(name.shapes) > 0 && name.allows(text)
}

func (n *harmlessName) allows(text string) bool {
	const mostKept = 32
	verdict, known := n.verdicts[text]
	if known {
		return verdict
	}
	verdict = slices.ContainsFunc(n.shapes, func(shape func(string) bool) bool { return shape(text) })
	if n.verdicts == nil {
		n.verdicts = map[string]bool{}
	}
	if len(n.verdicts) < mostKept {
		n.verdicts[text] = verdict
	}
	return verdict
}
