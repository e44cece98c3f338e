package redact

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
)

// This file recognizes what identifies or selects something: a name, an ID, a principal, a tag, one of a few choices.
// Those shapes are looser than the harmless kinds', so they count only outside payloads and free text.

const (
	uuid     = `(?i:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})`
	hostName = `(\*\.)?([a-z0-9_][a-z0-9-]{0,62}\.){1,8}[a-z]{2,24}\.?`
)

var (
	isCodePart = whole(keywordPart + `|[a-z]{1,24}\d{0,3}|\d{1,26}|[0-9a-f]{4,17}`)
	isUUID     = whole(uuid)
	isAddress  = whole(address)
	isTicket   = whole(`[A-Z]{2,8}-\d{1,7}|#\d{1,7}`)
)

// isNamePart spares the pattern a plain word or number, which most parts are.
func isNamePart(part string) bool {
	const longestWord = 24
	isPlain := strings.Trim(part, "abcdefghijklmnopqrstuvwxyz") == "" || strings.Trim(part, "0123456789") == ""
	return isPlain && len(part) <= longestWord || isCodePart(part)
}

// isPlainName reports whether the text is a few words, numbers and short codes. A password mixes them in one run.
func isPlainName(text string) bool {
	const mostParts, mostSpaces = 16, 4
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ._/:*@+-()", r) })
	return len(parts) <= mostParts && strings.Count(text, " ") <= mostSpaces && pie.All(parts, isNamePart)
}

func isID(text string) bool { return isPlainName(text) || isUUID(text) }

var identifyingKinds = []harmlessKind{
	kindOf(`ids?|identifier|parameter_key|account|owner|project|subscription|tenant`, isID),
	kindOf(`names?|namespace|bucket|table|queue|topic|cluster|service|function|alias|stages?|handler|family|scope|environment|users?|username|groups?|roles?|owners`+
		`|resources|api_groups|kind|task_definition|instance_profile|network|subnetwork|hash_key|range_key|sid|prefix|path|qualifier|policy|events`+
		`|members?|principals?|subjects?|identifiers|email|service_accounts?|entity|domain|special_group`+
		`|permissions|actions|source_tags|target_tags|exports|log_types|category|methods?|ciphers?|tls_\w+|ssl_\w+`, isPlainName),
	kindOf(`admins|administrators|editors|viewers|readers|writers|maintainers|approvers|assignees|email_address(es)?|accounts`+
		`|subnets|topics|applications|clients|columns?|datasets?|folder|instances?|parent|pools?|model|metric|publisher|offer`+
		`|product|uids?|slug|theme|title|label`,
		isPlainName),
	kind(`zone_id`, `Z[A-Z0-9]{8,24}`),
	// The IDs of PagerDuty, Okta and Cloudflare. The last look like keys, so only a few names vouch for them.
	kind(`ids?|services?|teams?|users?|schedule|policy`, `P[A-Z0-9]{6}`),
	kind(`(group|user|app|policy|zone)_ids?|(groups|users)(_included|_excluded)?|network_(in|ex)cludes`,
		`(00[gup]|0oa|nzo)[A-Za-z0-9]{17}`),
	kind(`(zone|account|pool|policy|list)_ids?|pools?`, `[0-9a-f]{32}`),
	// A service's own IDs start with the kind of thing that they are for, as its tokens do with other letters.
	kind(`[a-z]+[._]ids?`, `(sa|u|env|lkc|lsrc|lfcp|op|pool|n)-[a-z0-9]{5,8}`+
		`|(ws|prj|team|org|con|rol|user|pol|polset|varset|apool)[-_][A-Za-z0-9]{12,28}`),
	kind(`(object|table|view|schema|database|role|user)_name`, `"[A-Z][A-Z_]{0,40}\d{0,4}"(\."[A-Z][A-Z_]{0,40}\d{0,4}"){0,3}`),
	kind(`recipient|channels?|contact`, `#[a-z][a-z_-]{1,40}`),
	kind(`colou?r`, `#?(?i:[0-9a-f]{6})`),
	kind(`(start|end|due|expiry|expiration)(_date)?|expires(_at|_on)?|until|not_(after|before)`, `\d{4}-\d\d-\d\d`),
	kind(`policy`, `(ELBSecurityPolicy|Policy-Min)[\w.-]{1,50}`),
	kind(`records?|rrdatas|cname|fqdn|host|hostname|target|domain_name|domains|aliases|dns_name|endpoint|exchange`, `(\d{1,5} ){0,3}(`+hostName+`)|`+address),
	kind(`sources?|source_ips|source_addresses|destinations?|ips?|addresses|next_hop_\w+`, address),
	kind(`schedule|schedule_expression`, `(rate|cron)\([\w*/,?#\- ]{1,60}\)`),
	kind(`duration|retention|ttl|period|deadline`, `\d{1,10}s|P[\dYMWDTHS]{2,12}`),
}

var (
	// cloudReference names an object of a cloud, whatever attribute it stands in.
	cloudReference = lazy.Match(`^(arn:aws[a-z-]*:[a-z0-9*-]+:[a-z0-9*-]*:(\d{12}|aws|\*)?:[\w+=,.@:/*${}|-]{1,250}` +
		`|(ami|acl|eigw|eipalloc|eni|fs|fsap|i|igw|lt|nat|pcx|pl|rtb|sg|sgr|snap|subnet|tgw|vgw|vol|vpc|vpce)-[0-9a-f]{8,17}` +
		`|(https://www\.googleapis\.com/compute/\w+/)?(projects|folders|organizations)/[\w.:-]+(/[\w.@-]+){0,10}` +
		`|(/subscriptions/` + uuid + `|/providers/Microsoft\.\w+)(/[\w.()-]+){0,14})$`)
	// choice is a constant, or a word that switches something.
	choice = lazy.Match(`^([A-Z]{2,16}(_[A-Z]{1,16}\d?|_\d{1,4}){0,5}|(?i:(en|dis)abled?|on|off|none|allow|deny|required|optional` +
		`|always|never|public|private))$`)

	// namesID says whose ID it is. A bare one may be the secret itself, as a random number's is.
	namesID = lazy.Match(`_ids?$`)

	freeText = []string{"value", "insecure_value", "text", "default"}
	// sharedWords are condition keys whose values serve as passwords.
	sharedWords = lazy.Match(`(?i):(ExternalId|Referer|UserAgent)$`)
)

// identifies reports whether the value is of one of these kinds, in a place where that can be believed.
func (r *Redactor) identifies(leaf diff.Leaf, value any, text string) bool {
	path := leaf.Path
	if path.Name() == "description" && len(path) > 1 && path.Has("ingress", "egress") { // of free text, only why a port was opened
		return isTicket(text)
	}
	if len(path) == 0 || slices.ContainsFunc(path[:len(path)-1], isPayload) || slices.Contains(freeText, path.Name()) || path.Name() != "environment" && path.Has(payloads...) {
		return false
	}
	if strings.HasSuffix(path.Name(), "external_id") || strings.Contains(text, "://") && !cloudReference(text) { // a hook's address is its password
		return false
	}
	isTag := path.Has("tags", "tags_all", "custom_tags", "freeform_tags", "labels", "effective_labels", "terraform_labels",
		"resource_labels", "user_labels")
	if isVariable(path) && !isTag {
		return false
	}
	_, isNumber := value.(json.Number)
	switch {
	case cloudReference(text): // also that of a key or a secret, which it only points to
		return !holdsCredential(text)
	case path.Has("Statement"):
		return isPolicyTerm(path, text)
	case path.Name() == "authorization": // its name is that of a header, and its values are a few constants
		return choice(text)
	case secretPlace(leaf, text):
		return false
	case isNumber:
		return len(text) <= len("31536000") || len(text) <= len("1234567890123456") && namesID(ident.Snake(path.Name()))
	case isTag:
		return isID(text) && !holdsCredential(text)
	}
	return (choice(text) || r.identifying.fit(identifyingKinds, path, text)) && !holdsCredential(text)
}

// isPolicyTerm accepts a principal, a resource or a condition's value. A condition's key may well say "token".
func isPolicyTerm(path diff.Path, text string) bool {
	if sharedWords(path.Name()) || holdsCredential(text) {
		return false
	}
	_, key, _ := strings.Cut(path.Name(), ":")
	return !SecretName(key) && (isID(text) || isAddress(text))
}
