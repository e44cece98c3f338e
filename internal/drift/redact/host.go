package redact

import (
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/lazy"
)

// This file outlines URLs, hosts and DNS records.

// urlParts takes only the schemes in which a host comes first. Others put a token there.
var urlParts = lazy.Regexp(`^((?:https?|wss?|ldaps?|grpcs?|s?ftps?|smtps?|amqps?|rediss?|tcp|udp|tls|ssh|git|postgres|postgresql` +
	`|mysql)://)` +
	`([^/?#:\s]+)(:\d{1,5}|:\*)?([/?#]\S*)?$`)

// urlOutline keeps the scheme, the host and the port.
func urlOutline(text string, isHook bool) string {
	parts := urlParts().FindStringSubmatch(text)
	if parts == nil || strings.Contains(text, "@") { // a password with a slash in it would read as a port and a path
		return ""
	}
	scheme, host, port, rest := parts[1], hostOutline(parts[2], isHook), parts[3], parts[4]
	if host == "" {
		return ""
	}
	if strings.Trim(rest, "/*") != "" {
		rest = "/" + Hidden
	}
	return scheme + host + port + rest
}

var (
	isHost = whole(`(\*\.)?([\w*-]{1,63}\.){1,8}[a-z]{2,24}\.?`)
	// handsOutHosts knows the services at which a host's first label, though it may be words, is all that a caller needs.
	handsOutHosts = lazy.Match(`hook|tunnel|ngrok|trycloudflare|pipedream|request|beeceptor|quiknode|serveo|loca\.lt|canary|oast` +
		`|lambda-url`)
	isRoleLabel = wordSet(`
		* www api app apps hook hooks webhook webhooks events alerts ci cd auth login sso id mail chat outlook ingest intake dev test
		stage staging prod eu us m x`)
	isLabelPart   = whole(`\*|_?[a-z]{1,14}\d{0,2}|[a-z]\d[a-z]?|\d{1,2}`)
	isUnspeakable = lazy.Match(`[^aeiouy\d]{5}|[jqvz][^aeiouy\d]{2}|[^aeiouy\d]{2}[jqxz]|q[^ul]`)
)

// hostOutline hides each label that could be a token. The domain itself is in a public register.
func hostOutline(host string, isHook bool) string {
	if host == "localhost" || host == "*" || isNetwork(host) {
		return host
	}
	if !isHost(host) || strings.HasSuffix(host, ".onion") {
		return ""
	}
	labels := strings.Split(host, ".")
	domain := strings.Count(strings.TrimSuffix(host, "."), ".") - 1
	isHook = isHook || handsOutHosts(strings.Join(labels[1:], "."))
	for at, label := range labels[:domain] {
		if !isRoleLabel(label) && (isHook || !readsAsWords(label)) {
			labels[at] = Hidden
		}
	}
	return keepIf(!looksRandom(labels[domain]), strings.Join(labels, "."))
}

func readsAsWords(label string) bool {
	const mostWords, abbreviation = 3, 4
	parts := strings.Split(label, "-")
	return len(parts) <= mostWords && pie.All(parts, func(part string) bool {
		return isLabelPart(part) && (len(part) <= abbreviation || !isUnspeakable(part))
	})
}

const commonDomains = `com|net|org|io|dev|cloud|example|internal`

var (
	isMailbox = whole(`[a-z0-9][a-z0-9._+-]{0,63}@([a-z0-9-]{2,63}\.){1,4}([a-z]{2}|` + commonDomains + `)`)
	// hasCommonDomain tells a host from two words with a dot between them, under a name that does not say which it is.
	hasCommonDomain = whole(`([a-z0-9*-]{1,63}\.){2,8}([a-z]{2}|` + commonDomains + `)\.?`)
)

// mailboxOutline keeps the domain. Some services take any mail that comes to a secret address.
func mailboxOutline(text string) string {
	_, domain, _ := strings.Cut(text, "@")
	return Hidden + "@" + orHidden(hostOutline(domain, true))
}
