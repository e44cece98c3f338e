package redact

import (
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
)

// This file reads from an attribute's name what kind of value it takes.

type traits uint16

const (
	secret       traits = 1 << iota
	secretMap           // a secret name above a key, and not above a list of blocks
	payload             // holds what an application reads, or what a person wrote
	freeForm            // holds keys that a user chose, or what a request must match
	hook                // its address is all that a caller needs
	choosing            // one of a few words
	selecting           // a name, a prefix or a pattern
	naming              // the name of something else
	listing             // what a list lets in or leaves out
	locating            // a host
	filtering           // an expression
	policyText          // a policy in HCL or HuJSON
	statements          // SQL
	arguments           // a command line
	recordData          // what a DNS record answers
	settingValue        // the value of a {name, value} pair
)

func endsIn(names string) func(string) bool { return lazy.Match(`(^|_)(` + names + `)$`) }

var namesWith = map[traits]func(string) bool{
	payload: endsIn(`item|text|default|insecure_value|notes?|script|template|(match|allowed)_values|value|string|plaintext|wo|data` +
		`|header_values|contents?|raw|encoded|base64|blob|pem|cert|certificate|jwt|conninfo|banner|(protected|secure)_settings`),
	freeForm: lazy.Match(`(^|_)(config|configs|options|properties|attributes|params|metadata|tags|tags_all|labels|json|extra` +
		`|overrides)$|header|cookie|query_(string|param)`),
	hook:      lazy.Match(`hook|trigger|notif|ping|invoke|push|subscription|^endpoint$`),
	choosing:  shownNames(func(s *catalog.Shown) string { return s.Choosing }),
	selecting: shownNames(func(s *catalog.Shown) string { return s.Selecting }),
	naming:    shownNames(func(s *catalog.Shown) string { return s.Naming }),
	listing: lazy.Match(`(^|_)(allow|allowed|permitted|trusted|excluded?|exempted|denied|blocked|disabled|bound)_[a-z_]+s$` +
		`|(allow|deny|block|white|black)_?list$|_allowed$|bypassers$|^exposed?_headers$|scopes$`),
	locating: endsIn(`urls?|uris?|origins?|hosts?|hostnames?|domains?|issuer|endpoints?|servers?|address(es)?|fqdns?|nameservers` +
		`|referrers|sans`),
	filtering:    endsIn(`filter|filter_pattern|condition|expression|expression_value|expr|predicate|query`),
	policyText:   whole(`policy|acl|rules`),
	statements:   endsIn(`statements?|sql`),
	arguments:    endsIn(`args|arguments|command|flags|entrypoint`),
	recordData:   whole(`records?|rrdatas|content|value`),
	settingValue: whole(`value|parameter_value`),
}

var (
	// mayBePassword adds to SecretName, since a known word can be a weak password too.
	mayBePassword = lazy.Match(`(pass|pw|pwd|code|phrase|answer|word|login|key|magic|nonce|psk|pin|shared|external_id|referer` +
		`|user_agent)s?\d*$`)
	// governsSecret is a name such as token_policies, whose value says what a secret may do.
	governsSecret = endsIn(`policies|cidrs|flows?|methods?|usages?|ops|opts|scopes|actions?|lifespan|validity|lifetime|urls?` +
		`|uris?|route_key|http_tokens|password_policy|bypass|(claim|member)_keys?|key_spec`)
)

func (r *Redactor) traitsOf(key string) traits {
	found, known := r.traits[key]
	if known {
		return found
	}
	name := ident.Snake(key)
	for trait, matches := range namesWith {
		if matches(name) {
			found |= trait
		}
	}
	if isPayload(diff.Key(key)) {
		found |= payload
	}
	if SecretName(name) || mayBePassword(name) {
		if governsSecret(name) {
			found |= hook
		} else {
			found |= secret
		}
	}
	if r.traits == nil {
		r.traits = map[string]traits{}
	}
	r.traits[key] = found
	return found
}

// traitsAlong returns the traits of the path's last name, and those of all the names above it.
func (r *Redactor) traitsAlong(path diff.Path) (own, above traits) {
	for at, step := range path {
		if step.IsIndex {
			continue
		}
		if at > 0 && path[at-1].IsIndex && own&freeForm != 0 && !isRequestPart(path[:at].Name()) {
			own &^= freeForm // a list of blocks has a schema
		}
		if at > 0 && !path[at-1].IsIndex && own&secret != 0 {
			own |= secretMap
		}
		above |= own
		own = r.traitsOf(step.Key)
	}
	return own, above
}

// isRequestPart finds a block that matches or sets a header, a cookie or a query, any of which can serve as a password.
func isRequestPart(name string) bool {
	return containsAny(ident.Snake(name), []string{"header", "cookie", "query"})
}
