package redact

import (
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/ident"
)

// This file tells an enumeration from a password. Both are words, so under an unknown name only known words are shown.

func wordSet(text string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(text) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[word] }
}

var (
	isSwitchWord = wordSet(`
		on off yes no true false enable enabled disable disabled active inactive none all any always never auto automatic manual allow
		allowed deny denied block blocked accept reject drop skip ignore bypass permit forbid forbidden require required optional
		prefer preferred mandatory enforce enforced enforcing permissive audit evaluate detection prevention strict lax full flexible
		partial minimal basic standard verify verified unverified ca secure insecure only public private internal external restricted
		unrestricted limited unlimited low medium high critical trace debug info notice warn warning error fatal panic verbose log ddl
		mod read write http https tcp udp icmp tls tlsv ssl ssh grpc quic plaintext encrypted unencrypted md scram sha rbac node`)
	isOtherWord = wordSet(`
		admin admins administrator administrators owner owners member members maintain maintainer maintainers developer developers
		reporter reader readers writer editor viewer contributor collaborator collaborators operator manager guest user users everyone
		anyone anonymous authenticated unauthenticated authentication authorized trusted untrusted confidential bearer pull push
		triage readonly readwrite ro rw list get put post patch head options create update delete select insert truncate execute usage
		connect references trigger temporary sudo manage view edit sign encrypt decrypt wrap unwrap import export purge recover backup
		restore rotate and or not to from by with without if for of per as is in non redirect forward match matches equals contains
		starts ends exact prefix suffix regex origin host same site cross challenge managed js captcha count simulate monitor alert
		notify report quarantine throttle ban under attack essentially aggressive simplified selected local global regional zonal zone
		region geo redundant organization org enterprise team group project repository repo account tenant branch branches tag tags
		protected unprotected visible hidden closed locked unlocked archived paused suspended stopped running pending merge squash
		rebase commit request requests review approved approval dismissed inbound outbound ingress egress traffic network networks
		internet vpc vnet subnet peering gateway proxy direct load balancer balancing cloud ip ipv dns dual stack static dynamic
		dedicated shared isolated default custom legacy modern compatible intermediate recommended classic premium free pro business
		advanced enhanced burstable spot preemptible demand provisioned serverless reserved hot cool cold archive durable persistent
		ephemeral immutable mutable retain keep abandon destroy force prevent replace overwrite append inherit hourly daily weekly
		monthly yearly continuous once immediate immediately deferred scheduled rolling sync async primary secondary replica standby
		failover single multi multiple first last latest stable rapid regular preview beta least most min max minimum maximum lower
		upper round robin random weighted sticky session service services system assigned customer provider server client mutual
		identity role policy access control based level oidc openid oauth saml ldap jwt iam kms hsm sso mfa totp sms email phone
		profile offline implicit code refresh batch grant consent alternative conditional unanimous affirmative consensus positive
		negative discouraged unspecified inherited unset aes rsa ec ecdsa ed gcm cbc rs es hs ps aws azure google microsoft github
		logging metrics data cache cached success failure fail ok open close up down include exclude json text binary linux windows
		forever infinite permanent indefinite expired revoked rotating exclusive compact backward transitive everything nothing nobody
		authenticate funnel exit invite invited approve suppress resolve resolved acknowledge escalate drain blackhole flood enforcement
		deprecated experimental beta alpha general available availability locally cheapest fastest balanced performance economy`)
	// isSmallNumber is a version's part, or the size of a key.
	isSmallNumber = whole(`\d{1,2}|128|256|384|512|[1-4]0(24|48|72|96)`)
	// isVersioned is a known word that ends in such a number. After another word it would be a password's.
	isVersioned = whole(`(v|tlsv?|sslv|http|ipv|md|sha|aes|rsa|rs|es|hs|ps|oauth)\d{1,4}`)
)

// isSwitch reports whether the text turns something on, off, up or down.
func isSwitch(text string) bool { return isMadeOf(text, isSwitchWord) }

// isEnumerated reports whether the text is a few of the words that enumerations are made of.
func isEnumerated(text string) bool {
	return isMadeOf(text, func(word string) bool { return isSwitchWord(word) || isOtherWord(word) })
}

func isMadeOf(text string, isKnown func(string) bool) bool {
	const longest, mostWords, mostNumbers = 64, 7, 2
	if len(text) > longest || !isPhrase(text) {
		return false
	}
	parts := ident.Words(text)
	numbers := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return isKnown(part) || isVersioned(part) })
	return len(parts) <= mostWords && len(numbers) <= mostNumbers && pie.All(numbers, isSmallNumber)
}

var (
	isPhrase = whole(`-?[A-Za-z0-9]+(([ _.:/-]|, ?)[A-Za-z0-9]+)*`)
	// isChoice is any few words, or an amount, for a name that says that it takes one of a few.
	isChoice = whole(choiceWord + `([ _.:/-](` + choiceWord + `|v?\d{1,3})){0,5}|\d{1,5}[smhd]?|(\d{1,4}[smh]){2,3}` +
		`|` + requirement + `( and ` + requirement + `)*`)
	// isDottedName is how flags, fields and settings are named.
	isDottedName   = whole(`[A-Za-z]|` + namePart + `([._-]` + namePart + `|\[\d{1,2}\]){0,9}`)
	isSelectorPart = whole(namePart + `|[a-z]{1,12}\d{1,2}|\d{1,12}`)
	isPattern      = whole(`(\*|[^*]*[/:.@_-]\*{1,2})([/:.@_-][^*]*[/:.@_-]\*{1,2}|[/:]\*{1,2})*([/:.@-][^*]*)?`)
)

const (
	plainWord = `([A-Z]?[a-z]{1,16}([A-Z][a-z]{1,15}){0,6}|[A-Z]{2,16})`
	// choiceWord may also be a short code, such as R4 or wal2json.
	choiceWord = `(` + plainWord + `|[a-z]{1,4}\d[a-z]{0,5}|[A-Z]{1,4}\d[A-Z]{0,6})`
	// requirement is a term of a password policy, such as length(12).
	requirement = plainWord + `(\((\d{1,6}|undefined)\))?`
	namePart    = `(` + plainWord + `[A-Z]{0,4}|[a-z]{1,4}\d{1,2}[a-z]?)`
)

// isSelector reports whether the text picks things by their names.
func isSelector(text string) bool {
	const mostParts, mostSpaces = 12, 2
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ._/:*@+-~^$", r) })
	isShort := len(parts) <= mostParts && strings.Count(text, " ") <= mostSpaces
	return isShort && !strings.Contains(text, "://") && pie.All(parts, isSelectorPart)
}

// isWildcard reports whether a star stands for a whole part of a name. In a password it stands anywhere.
func isWildcard(text string) bool {
	return strings.Contains(text, "*") && !strings.Contains(text, " ") && isPattern(text) && isSelector(text)
}

func isNetwork(text string) bool {
	address, _, _ := strings.Cut(text, "/")
	_, err := netip.ParseAddr(address)
	return err == nil && isAddress(text)
}
