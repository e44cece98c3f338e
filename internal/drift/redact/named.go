package redact

import (
	"net/url"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
)

// This file decides which variables and data are secrets by their names. Every copy of one is
// masked, in addresses too, so it takes more than what hides a single value: see SecretName.

// NameHints is a pattern, for any dialect and either case, that some key of every named secret matches.
// A scanner can use it to leave the rest of a large tree unread.
const NameHints = `pass|pw|secret|token|cred|key|psk|pin|otp|salt|seed|auth|bearer|cookie|dsn|hmac|sas|signature|license|webhook|community|connection|url|uri`

var (
	nameHints = strings.Split(NameHints, "|")
	// secretItself ends a name whose value is the secret, whatever that looks like.
	secretItself = lazy.Match(`(passw(or)?d|passphrase|secret|token|credential|(^|_)(pass|pwd?|psk|creds)|(bind|root)pw|requirepass` +
		`|(api|secret|private|access|account|encryption|signing|master|license)_?key)s?` +
		`(_(value|hash|base|b64|base64|plain|old|new|current|previous|prod|production|stage|staging|dev|test|qa|root|admin))?_?\d*$`)
	// secretHolder ends the name of a map of secrets.
	secretHolder = lazy.Match(`(passwords|secrets|tokens|credentials|creds|api_?keys)$`)
	// aboutSecret is the name of something that belongs with a secret, or points to one.
	aboutSecret = lazy.Match(`(^|_)(name|user|username|login|email|owner|group|mode|state|ensure|path|dir|file|dest|src|source|sock` +
		`|host|server|domain|port` +
		`|url|uri|endpoint|format|method|type|backend|provider|project|database|description|comment|id|policy|policies)$` +
		`|^(old)?pwd$|(update_password|(existing|pull|tls)_secrets?)$|(^|_)(public|pub|authorized|host|gpg)_?keys?$`)

	// everyday words are settings, or stock passwords that are also the names of users and programs.
	everyday = lazy.Match(`^(?i:true|false|none|null|undef|auto|default|always|never|enabled?|disabled?|required|optional|prompt` +
		`|present|absent|plain` +
		`|root|admin|user|guest|test|demo|example|local|pass|password|secret|token|vault|postgres|mysql|redis|docker|vagrant|ubuntu|puppet|ansible)$`)
	// reference stands for a value from elsewhere.
	reference = lazy.Match(`\{\{.*\}\}|[%$]\{.+\}|^\$[A-Z_]+$|^<[\w-]+>$|^ENC\[|^\$ANSIBLE_VAULT`)
	// filePath is a file beyond doubt. One random key in 64 starts with a slash too.
	filePath = lazy.Match(`^(~/|\.\.?/|puppet://|file://|/(etc|run|var|home|root|tmp|usr|opt|srv|mnt|dev|proc|bin|Users|data|app|keys` +
		`|certs|secrets|vault)/)[\w./@+-]*$` +
		`|^[\w./@-]*/[\w.@-]+\.[a-z][a-z0-9]{1,5}$|^[\w.-]+\.(pem|key|json|ya?ml|txt|crt)$`)
	// ordinary is a phrase, a URL, a path, a host, a constant or a name such as app-db-01.
	ordinary = lazy.Match(`\s|^\w+://|^/[\w./-]*$|^[a-z0-9@._-]+\.[a-z]{2,}(:\d+)?$|^[A-Z_]+$|^[a-z]+\d*([-_.:/]([a-z]+\d*|\d+))+$`)
	// bare is a word or a number, which a name can hold by chance if it is short.
	bare    = lazy.Match(`^([A-Z]?[a-z]+|\d+)$`)
	pinCode = lazy.Match(`^\d{6,12}$`)
)

// AddNamed records a value if the keys that lead to it say that it is a secret, and
// it is no ordinary word or path. It also records the password of a URL under any name.
func (s *Secrets) AddNamed(keys []string, value string) {
	value = strings.TrimSpace(value)
	if len(value) < minInside {
		return
	}
	if strings.Contains(value, "://") {
		s.addURLPassword(value)
	}
	if !slices.ContainsFunc(keys, HintsAtSecret) || !s.isNamedSecret(keys, value) {
		return
	}
	if len(value) >= minInName {
		s.Add(value)
		return
	}
	isLong := len(value) >= minInWord
	s.record(value, reach{inNames: isLong || !bare(value), inWords: isLong})
}

// HintsAtSecret is a quick test that every secret's name passes.
func HintsAtSecret(text string) bool { return containsAny(strings.ToLower(text), nameHints) }

func (s *Secrets) addURLPassword(text string) {
	if match := urlPassword().FindStringSubmatch(text); match != nil {
		unescaped, _ := url.PathUnescape(match[1]) // "" is too short to count
		s.AddNamed([]string{"password"}, match[1])
		s.AddNamed([]string{"password"}, unescaped)
	}
}

func (s *Secrets) isNamedSecret(keys []string, value string) bool {
	var names []string
	for _, key := range keys {
		for part := range strings.SplitSeq(key, "::") { // a Hiera key starts with its class
			names = append(names, ident.Snake(part))
		}
	}
	name, above := names[len(names)-1], names[:len(names)-1]
	// A password such as grafana_password: grafana is a word that the code uses in the open.
	repeatsName := slices.Contains(strings.Split(strings.Join(names, "_"), "_"), value)
	switch {
	case aboutSecret(name), describesSecret(name):
		return false
	case everyday(value), filePath(value), reference(value), repeatsName:
		return false
	case secretItself(name):
		return true
	case strings.HasSuffix("_"+name, "_pin"):
		return pinCode(value)
	case len(value) < minInWord, s.harmless.fits(diff.Path{diff.Key(name)}, value):
		return false
	case slices.ContainsFunc(above, secretHolder):
		return !strings.ContainsAny(value, " \n")
	}
	named := SecretName(name) || slices.ContainsFunc(above, secretItself)
	return named && !commonplace(value) && !ordinary(value)
}

// AddEnvironment records the values of the NAME=VALUE entries whose names say that they are secret.
func (s *Secrets) AddEnvironment(environment []string) {
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		s.AddNamed([]string{name}, value)
		// The environment holds few ordinary values, so there a long one needs only a hint in its name.
		if SecretName(name) && len(value) >= minInName && !strings.HasPrefix(value, "/") {
			s.Add(value)
		}
	}
}
