package redact

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
)

var (
	// A name is secret when it holds one of these anywhere, or one of the short ones as a whole word.
	secretStems = strings.Fields("passw passphrase secret token credential apikey private_key privatekey dockerconfig kubeconfig kube_config keytab bcrypt " +
		"key_data key_pem key_material connection_string connectionstring user_data userdata custom_data last_applied")
	shortSecretWords = strings.Fields("pass pw pwd pin psk otp salt seed auth authorization bearer cookie cred creds dsn hmac signature sas license webhook community")
	// These end a name that only describes a secret, such as password_length, or that is a key in another sense.
	describesSecret = lazy.Match(`_(version|revision|length|size|count|enabled|seconds|hours|days|period|ttl|type|mode|algorithm|names?|namespace|arns?|permissions)$` +
		`|(^|_)(kms|hash|range|partition|sort|topology|member|shard|parameter)_key(_id|_paths?)?$|_claim_keys$`)
)

// SecretName reports whether an attribute, key or variable is secret by its name.
func SecretName(name string) bool {
	name = ident.Snake(name)
	secret := containsAny(name, secretStems)
	for i, word := range strings.Split(name, "_") {
		secret = secret || slices.Contains(shortSecretWords, word) || i > 0 && (word == "key" || word == "keys")
	}
	return secret && !describesSecret(name)
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

const secretWord = `(?:passw\w*|passphrase|secret|token|credentials?|api[_-]?key|access[_-]?key|private[_-]?key|account[_-]?key|(?:\b|_)(?:pwd?|pass)(?:\b|_)|_key|\bsig\b|signature)`

var (
	// assignment finds password=VALUE, "token": "VALUE" and --password VALUE. Group 2 is the value.
	assignment = lazy.Regexp(`(?i)(` + secretWord + `[\w-]*["']?[ \t]*(?:=>|=)[ \t]*|` + secretWord + `[\w-]*["']?:[ \t]*|--[\w-]*` + secretWord + `[\w-]*[ \t]+)` +
		`("(?:[^"\\\n]|\\.)+"|'[^'\n]+'|[^\s,;&"']+)`)
	// directive finds a setting such as "requirepass VALUE", which has no sign between name and value.
	directive = lazy.Match(`(?im)^[ \t]*[\w.-]*(passw\w*|pass|secret|token|_key|community)[ \t]+\S`)

	credential = lazy.Regexp(strings.Join([]string{
		`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*-----|\z)`,
		`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
		`\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_(?:live|test)_|sk-|hv[sbr]\.|AIza|ya29\.|npm_|dop_v1_|AGE-SECRET-KEY-)[\w.-]{16,}`,
		`\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
		`\$(?:1|2[abxy]?|5|6|y|apr1|argon2\w*)\$[\w./$=,+-]{8,}`,
		`(?i:\bbearer\s+[\w.~+/=-]{12,}|\bauthorization:[^\n]+)`,
		`hooks\.slack\.com/\S+`,
	}, "|"))
	urlUser = lazy.Regexp(`://[^/\s]+@|://[^/\s:@]+:[^\s@\d][^\s@]*@`)
	longRun = lazy.Regexp(`[A-Za-z0-9+_-]{20,}={0,2}`)
	// base64Run is long enough that a path with no dot or dash in it would be unusual.
	base64Run = lazy.Regexp(`[A-Za-z0-9+/]{40,}={0,2}`)
	// wrappedBase64 may be folded into lines.
	wrappedBase64 = lazy.Regexp(`(?:[A-Za-z0-9+/]{60,76}\s+)*[A-Za-z0-9+/]{2,}`)
)

func holdsCredential(text string) bool {
	const shortest = len("$1$12345678") // which spares most names the search
	return len(text) >= shortest && credential().MatchString(text)
}

// looksSecret reports whether text has a secret's shape anywhere in it.
func looksSecret(text string) bool {
	return directive(text) || maskShapes(text) != text
}

func maskShapes(text string) string {
	text = credential().ReplaceAllLiteralString(text, Hidden)
	text = maskSettings(maskURLUsers(text))
	text = assignment().ReplaceAllStringFunc(text, func(found string) string {
		match := assignment().FindStringSubmatch(found)
		if match == nil || onlyMentionsSecret(match[1], match[2]) {
			return found
		}
		return match[1] + Hidden
	})
	hideRandom := func(run string) string {
		if looksRandom(run) {
			return Hidden
		}
		return run
	}
	return longRun().ReplaceAllStringFunc(base64Run().ReplaceAllStringFunc(text, hideRandom), hideRandom)
}

var (
	quotedWord = lazy.Regexp(`"[^"\s]{6,}"|'[^'\s]{6,}'`)
	wordRun    = lazy.Regexp(`[A-Za-z0-9]+`)
	// isTechnical is a word with at most one number in it, as in ec2InstanceType, or hexadecimal.
	isTechnical = whole(`([A-Z]*[a-z]{2,}|[A-Z]{2,}|[A-Z]\d)+[A-Z]?|[A-Za-z]*\d+([A-Z]?[a-z]{3,}|[A-Z]{2,})*\d*|[0-9a-f]+`)
)

// maskQuoted hides each quoted word that mixes letters and digits as a password does. A tool may quote a value that no scan has seen.
func maskQuoted(text string) string {
	isMixed := func(run string) bool { return !isNamePart(run) && !isTechnical(run) }
	return quotedWord().ReplaceAllStringFunc(text, func(quoted string) string {
		if strings.Contains(quoted, "/") || !slices.ContainsFunc(wordRun().FindAllString(quoted, -1), isMixed) {
			return quoted
		}
		return quoted[:1] + Hidden + quoted[:1]
	})
}

// base64Inside returns the texts that parts of this one decode to.
func base64Inside(text string) []string {
	var texts []string
	for _, run := range wrappedBase64().FindAllString(text, -1) {
		if decoded, err := base64.RawStdEncoding.DecodeString(strings.Join(strings.Fields(run), "")); err == nil && len(decoded) >= minInside && utf8.Valid(decoded) {
			texts = append(texts, string(decoded))
		}
	}
	return texts
}

func maskURLUsers(text string) string {
	return urlUser().ReplaceAllStringFunc(text, func(found string) string {
		if found == "://git@" {
			return found
		}
		return "://" + Hidden + "@"
	})
}

// onlyMentionsSecret tells a setting's name and value from what only looks like
// them: a sentence such as "reading token: permission denied", an ARN, or token_ttl=60.
func onlyMentionsSecret(name, value string) bool {
	return strings.HasSuffix(name, ": ") && sentenceWord(value) || name == "secretsmanager:" ||
		describesSecret(strings.Trim(ident.Snake(name), "_"))
}

var sentenceWord = lazy.Match(`^(?i:[45]\d\d|no|not|the|an?|failed|unable|cannot|could|invalid|expired|permission|access|operation|error|missing|unknown|open|context|secrets?|unauthorized|forbidden|request|security|dial|get|post` +
	`|connection|timeout|unexpected|bad|this|it|notfound|\w+exception)\W?$`)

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
