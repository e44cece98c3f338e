package redact

import (
	"regexp"
	"strings"
	"unicode"
)

// words splits camelCase, kebab-case and dotted names into lower-case words joined by "_".
func words(name string) string {
	var out strings.Builder
	previous := '_'
	for _, r := range name {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			r = '_'
		case unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsDigit(previous)):
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return out.String()
}

var (
	secretName = regexp.MustCompile(`passw|passphrase|secret|token|credential|apikey|private_?key|htpasswd|dockerconfig|kube_?config|keytab|bcrypt` +
		`|(^|_)(pass|pw|pwd|pin|psk|otp|salt|seed|auth|authorization|bearer|cookie|creds?|dsn|hmac|signature|sas|license|webhook|community)(_|$)` +
		`|[a-z0-9]_keys?(_|$)|(^|_)key_(data|pem|material)|connection_?string|(user|custom)_data|last_applied`)
	// These end a name that only describes a secret, such as password_length.
	describesSecret = regexp.MustCompile(`_(version|revision|length|enabled|days|ttl|type|algorithm)$`)
)

// SecretName reports whether an attribute, key or variable is secret by its name.
func SecretName(name string) bool {
	name = words(name)
	return secretName.MatchString(name) && !describesSecret.MatchString(name)
}

const secretWord = `(?:passw\w*|passphrase|secret|token|credentials?|api[_-]?key|access[_-]?key|private[_-]?key|account[_-]?key|(?:\b|_)(?:pwd?|pass)(?:\b|_)|_key|\bsig\b|signature)`

var (
	// assignment finds password=VALUE, "token": "VALUE" and --password VALUE. Group 2 is the value.
	assignment = regexp.MustCompile(`(?i)(` + secretWord + `[\w-]*["']?[ \t]*(?:=>|=)[ \t]*|` + secretWord + `[\w-]*["']?:[ \t]*|--[\w-]*` + secretWord + `[\w-]*[ \t]+)` +
		`("(?:[^"\\\n]|\\.)+"|'[^'\n]+'|[^\s,;&"']+)`)
	// directive finds a setting such as "requirepass VALUE", which has no sign between name and value.
	directive = regexp.MustCompile(`(?im)^[ \t]*[\w.-]*(passw\w*|pass|secret|token|_key|community)[ \t]+\S`)

	credential = regexp.MustCompile(strings.Join([]string{
		`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*-----|\z)`,
		`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
		`\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_(?:live|test)_|sk-|hv[sbr]\.|AIza|ya29\.|npm_|dop_v1_|AGE-SECRET-KEY-)[\w.-]{16,}`,
		`\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
		`\$(?:1|2[abxy]?|5|6|y|apr1|argon2\w*)\$[\w./$=,+-]{8,}`,
		`(?i:\bbearer\s+[\w.~+/=-]{12,}|\bauthorization:[^\n]+)`,
		`hooks\.slack\.com/\S+`,
	}, "|"))
	urlUser = regexp.MustCompile(`://[^/\s]+@`)
	longRun = regexp.MustCompile(`[A-Za-z0-9+_-]{20,}={0,2}`)
)

// looksSecret reports whether text has a secret's shape anywhere in it.
func looksSecret(text string) bool {
	return directive.MatchString(text) || maskShapes(text) != text
}

func maskShapes(text string) string {
	text = credential.ReplaceAllLiteralString(text, Hidden)
	text = urlUser.ReplaceAllLiteralString(text, "://"+Hidden+"@")
	text = assignment.ReplaceAllStringFunc(text, func(found string) string {
		match := assignment.FindStringSubmatch(found)
		// "reading token: permission denied" is a sentence, and its next word is the cause.
		if match == nil || strings.HasSuffix(match[1], ": ") && sentenceWord.MatchString(match[2]) {
			return found
		}
		return match[1] + Hidden
	})
	return longRun.ReplaceAllStringFunc(text, func(run string) string {
		if looksRandom(run) {
			return Hidden
		}
		return run
	})
}

var sentenceWord = regexp.MustCompile(`^(?i:no|not|the|an?|failed|unable|cannot|could|invalid|expired|permission|access|operation|error|missing|unknown|open|context|secrets?|unauthorized|forbidden)\W?$`)

// looksRandom tells a key or a digest from a long name: it changes between
// letters and digits, or from lower to upper case, every few characters.
func looksRandom(run string) bool {
	for part := range strings.FieldsFuncSeq(run, func(r rune) bool { return r == '_' || r == '-' }) {
		changes := 0
		for i := 1; i < len(part); i++ {
			a, b := rune(part[i-1]), rune(part[i])
			if unicode.IsDigit(a) != unicode.IsDigit(b) || unicode.IsLower(a) && unicode.IsUpper(b) {
				changes++
			}
		}
		// Cloud identifiers end in 17 hex digits, and must stay readable.
		if len(part) >= 18 && changes*4 >= len(part) {
			return true
		}
	}
	return false
}
