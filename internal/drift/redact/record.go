package redact

import (
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/lazy"
)

// This file outlines what a DNS record answers.
// Of a TXT record that is only a mail policy, since the others prove ownership with a token.

var (
	isMailPolicy = lazy.Match(`^"?v=(spf1|DMARC1)\b`)
	mailTerm     = lazy.Regexp(`[^\s;"]+`)
	isMailSwitch = whole(`v=(spf1|DMARC1)|[sn]?p=(none|quarantine|reject)|pct=\d{1,3}|(adkim|aspf)=[rs]|fo=[01ds:]{1,7}` +
		`|[-+~?]?(all|a|mx|ptr)`)
	mailSender = lazy.Regexp(`^([-+~?]?(?:include:|a:|mx:|ip[46]:|redirect=)|ru[af]=)(.+)$`)
	// recordTarget is a host, after the numbers of an MX or SRV record or the tag of a CAA record.
	recordTarget = lazy.Regexp(`^((?:\d{1,5} ){0,3}(?:issue "|issuewild ")?)([^\s"]+)("?)$`)
)

func isRecord(leaf diff.Leaf, text string) bool {
	return isMailPolicy(text) || slices.ContainsFunc(leaf.Within[:], func(block map[string]any) bool {
		return slices.Contains([]string{"A", "AAAA", "CNAME", "MX", "NS", "SRV", "CAA", "PTR"}, diff.Text(block["type"]))
	}) && !slices.ContainsFunc(leaf.Within[:], func(block map[string]any) bool { return block["type"] == "TXT" })
}

func recordOutline(text string) string {
	if isMailPolicy(text) {
		return mailTerm().ReplaceAllStringFunc(text, mailTermOutline)
	}
	parts := recordTarget().FindStringSubmatch(text)
	if parts == nil {
		return ""
	}
	host := hostOutline(parts[2], false)
	return keepIf(host != "", parts[1]+host+parts[3])
}

func mailTermOutline(term string) string {
	if isMailSwitch(term) {
		return term
	}
	parts := mailSender().FindStringSubmatch(term)
	if parts == nil {
		return Hidden
	}
	mechanism, target := parts[1], parts[2]
	if _, host, isMailbox := strings.Cut(target, "@"); isMailbox { // a reporting service puts a token before the @
		return mechanism + Hidden + "@" + orHidden(hostOutline(host, false))
	}
	return mechanism + orHidden(hostOutline(target, false))
}
