package rules

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// dnsRules are about names and what they answer.
var dnsRules = slices.Concat(
	eitherSide(rule{
		Name: "mail-policy-weakened", Risk: drift.High, When: "a DMARC or SPF record asks receivers to do less about forged mail",
		Label:     "allows forged mail",
		Text:      "Applying **asks receivers to do less about forged mail** from this domain{detail}.",
		Checklist: "The weaker mail policy of {address} is intended", Implies: []string{"dns-change"},
		Applies: func(s *Resource) bool { return s.weakerMailPolicy() != "" }, Detail: (*Resource).weakerMailPolicy,
	}, aftermath{
		Label:     "allows forged mail",
		Text:      "It **asks receivers to do less about forged mail** since a change outside {tool}{detail}.",
		Explained: "The weaker mail policy of {address} is explained",
		Undone:    "{address} has its mail policy again, or the code gets the weaker one",
	}),
	table{
		{
			Name: "dns-change", Risk: drift.High, When: "a DNS record or zone is deleted or replaced",
			Label:     "name stops resolving",
			Text:      "Applying **removes this name from DNS**{detail}, and resolvers remember that it is missing.",
			Checklist: "Nothing breaks while {address} does not resolve", Implies: []string{"destroy", "downtime"},
			Applies: func(s *Resource) bool { return (s.has(catalog.DNSRecord) || s.has(catalog.DNSZone)) && s.destroys() }, Detail: forcedBy,
		},
		{
			Name: "dns-change", Risk: drift.High, When: "a record is renamed",
			Label:     "name stops resolving",
			Text:      "Applying **renames this record**, so its present name no longer has it.",
			Checklist: "Nothing uses the present name of {address}",
			Applies: func(s *Resource) bool {
				isName := func(leaf diff.Leaf) bool {
					return len(leaf.Path) == 1 && leaf.Path.Name() == "name" && leaf.Kind == drift.Modified
				}
				return s.Is(drift.Update) && s.has(catalog.DNSRecord) && s.Changes(isName)
			},
		},
		{
			Name: "dns-change", Risk: drift.Medium, When: "a record that names an address or a server gets another answer",
			Label:     "redirects traffic",
			Text:      "Applying **points this name elsewhere**, and clients follow only as their cached answer expires.",
			Checklist: "The new destination of {address} is ready",
			Applies:   func(s *Resource) bool { return s.Is(drift.Update) && s.pointsSomewhere() && s.Changes(changesAnswer) },
		},
		{
			Name: "dns-change", Risk: drift.Medium, When: "any other record does",
			Label:     "changes a record",
			Text:      "Applying **changes what this record says**, and whoever reads it follows as their cached answer expires.",
			Checklist: "The new content of {address} is right",
			Applies: func(s *Resource) bool {
				return s.Is(drift.Update) && s.has(catalog.DNSRecord) && s.Changes(changesAnswer)
			},
		},
	},
)

var answers = diff.Under("records", "record", "rrdatas", "content", "value", "data", "txt", "addresses", "cname", "answers", "alias", "target",
	"target_resource_id", "routing_policy", "weighted_routing_policy", "failover_routing_policy", "name", "type")

func changesAnswer(leaf diff.Leaf) bool {
	return substantial(leaf) && answers(leaf) && leaf.Path.Name() != "evaluate_target_health"
}

// pointsSomewhere finds the record's type in an attribute, or else in the resource's, as in azurerm_dns_txt_record.
func (s *Resource) pointsSomewhere() bool {
	kinds := append(strings.Split(s.Type, "_"), strings.ToLower(diff.Text(diff.Get(s.Real(), "type"))))
	return s.has(catalog.DNSRecord) && slices.ContainsFunc(kinds, func(kind string) bool {
		return slices.Contains([]string{"a", "aaaa", "cname", "alias", "mx", "ns", "srv", "https"}, kind)
	})
}

// mailPolicies have each term that decides, and its values from the strictest on.
var mailPolicies = []struct {
	version string
	term    func() *regexp.Regexp
	order   []string
}{
	{"v=dmarc1", lazy.Regexp(`\bp=\w+`), []string{"p=reject", "p=quarantine", "p=none"}},
	{"v=spf1", lazy.Regexp(`[-~?+ ]all\b`), []string{"-all", "~all", "?all", "+all", "all"}},
}

// weakerMailPolicy returns "" unless the policy gets weaker. Its words are the table's, so they hold nothing of the record.
func (s *Resource) weakerMailPolicy() prose.Text {
	if !s.has(catalog.DNSRecord) || !s.Edits() {
		return ""
	}
	for _, policy := range mailPolicies {
		rank := func(values any) int {
			_, text, _ := strings.Cut(strings.ToLower(strings.Join(diff.Texts(values), "\n")), policy.version)
			if text == "" {
				return -1
			}
			text, _, _ = strings.Cut(text, "\n")
			return slices.Index(policy.order, strings.TrimSpace(policy.term().FindString(text)))
		}
		if before, after := rank(s.Before), rank(s.next()); before >= 0 && after > before {
			return " (from " + prose.Quote(policy.order[before]) + " to " + prose.Quote(policy.order[after]) + ")"
		}
	}
	return ""
}
