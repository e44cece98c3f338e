package rules

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// listRules are about access that is given by a role's name, a list or a scope, on any provider.
var listRules = slices.Concat(
	widening(orCreating(rule{
		Risk: drift.High, When: "a role, a switch or a list of rights becomes an administrator's",
		Label: "grants administration",
		Text:  "Applying grants **an administrator's rights**{detail}.",
	}, weakening(catalog.Administration)), "administrator", "It grants **an administrator's rights** since a change outside {tool}{detail}."),
	widening(orCreating(rule{
		Risk: drift.High, When: "a wildcard, the whole internet or a public mail domain joins an allow-list or a list of rights",
		Label: "allows a wildcard",
		Text:  "Applying **allows a wildcard**{detail}.",
	}, gainsWildcard), "allows a wildcard", "It **allows a wildcard** since a change outside {tool}{detail}."),
	widening(orCreating(rule{
		Risk: drift.High, When: "a well-known name for everyone joins a list, an identity or a grant",
		Label: "applies to everyone",
		Text:  "Applying **extends it to everyone**{detail}.",
	}, func(s *Resource, leaf diff.Leaf) bool {
		return weakening(catalog.AllowList, catalog.Privilege)(s, leaf) && catalog.IsEveryone(leaf.After) && !s.opens(leaf)
	}), "applies to everyone", "It **applies to everyone** since a change outside {tool}{detail}."),
	widening(orCreating(rule{
		Risk: drift.High, When: "the subject, condition or pattern of an identity or a grant covers more",
		Label: "applies to more",
		Text:  "Applying **widens who or what this access is for**{detail}.",
	}, func(s *Resource, leaf diff.Leaf) bool {
		return s.isOf(catalog.Access) && s.weakens(leaf, catalog.Scope)
	}), "applies to more", "A change outside {tool} **widened who or what this access is for**{detail}."),
	widening(orCreating(rule{
		Risk: drift.High, When: "a database's role `public` gains a right",
		Label: "grants to every user",
		Text:  "Applying grants a right to **every user of the database**{detail}.",
	}, func(s *Resource, leaf diff.Leaf) bool {
		isPublic := func(role string) bool { return strings.EqualFold(role, "public") }
		return s.weakens(leaf, catalog.Privilege) && slices.ContainsFunc(diff.TextsAt(s.whole(diff.WillBe), grantees...), isPublic)
	}), "grants to every user", "It grants a right to **every user of the database** since a change outside {tool}{detail}."),
	widening(orCreating(rule{
		Risk: drift.High, When: "a whole domain becomes a member of a grant on secrets, keys or service accounts",
		Label: "grants to a whole domain",
		Text:  "Applying gives **everyone in a domain** a right to secrets or keys{detail}.",
	}, sharesSecretsWithDomain), "grants to a whole domain",
		"It gives **everyone in a domain** a right to secrets or keys, since a change outside {tool}{detail}."),
	table{{
		Name: "access-widened", Risk: drift.High, When: "a server, a database or an organization gets a new administrator",
		Label:     "grants administration",
		Text:      "Applying **appoints an administrator**.",
		Checklist: accessIntended,
		Applies:   func(s *Resource) bool { return s.isNew() && s.has(catalog.Administers) },
	}},
)

// minorListRules come after the rows of a higher risk with the same name.
var minorListRules = slices.Concat(
	eitherSide(picking(rule{
		Name: "access-widened", Checklist: accessIntended,
		Risk: drift.Medium, When: "an allow-list, a list of rights or of members gains an entry, or a role rises",
		Label: "allows more",
		Text:  "Applying **allows more**{detail}.",
	}, func(s *Resource, leaf diff.Leaf) bool {
		return weakening(catalog.AllowList, catalog.Privilege, catalog.Fence)(s, leaf) && !s.opens(leaf) && !s.isUndeclared(leaf)
	}), aftermath{
		Label: "allows more", Text: "It **allows more than its code says**{detail}.", Explained: accessExplained, Undone: accessUndone,
		Raises: func(s *Resource) bool { return s.losesMuch(catalog.AllowList, catalog.Privilege, catalog.Fence) },
	}),
	table{picking(rule{
		Name: "access-lost", Risk: drift.Medium, When: "the code takes an entry out of such a list, lowers a role, or makes something private",
		Label:     "narrows access",
		Text:      "Applying **allows less**{detail}, and whatever relies on the rest will be denied.",
		Checklist: "Nothing relies on the access that {address} takes away",
	}, func(s *Resource, leaf diff.Leaf) bool {
		narrows := func(meaning catalog.Meaning) bool { return s.strengthens(leaf, meaning) }
		return !diff.FromOutside(leaf) && slices.ContainsFunc(aboutReach, narrows) && !s.has(catalog.Firewall)
	})},
	eitherSide(picking(rule{
		Name: "blocks-less", Risk: drift.Medium, When: "a block list or a web firewall loses an entry",
		Label:     "filters less",
		Text:      "Applying **takes an entry out of a filter**{detail}.",
		Checklist: "{address} no longer needs that entry",
	}, func(s *Resource, leaf diff.Leaf) bool {
		return s.weakens(leaf, catalog.BlockList) && !s.has(catalog.Firewall) && !s.hasOnlyMoved(leaf)
	}), aftermath{
		Label:     "filters less",
		Text:      "It **lost an entry of a filter** outside {tool}{detail}.",
		Explained: "The entry that {address} lost is explained",
		Undone:    "{address} has its entry again, or does not need it",
	}),
)

// grantees are the attributes by which a database's grant names its holder.
var grantees = []string{"role", "account_role_name", "parent_role_name", "roles"}

var aboutReach = []catalog.Meaning{catalog.Exposure, catalog.Endpoint, catalog.Fence, catalog.AllowList, catalog.Privilege, catalog.Administration}

func widening(applying rule, doneLabel, doneText prose.Text) table {
	applying.Name = "access-widened"
	applying.Checklist = accessIntended
	return eitherSide(applying, aftermath{Label: doneLabel, Text: doneText, Explained: accessExplained, Undone: accessUndone})
}

var aboutSecrets = lazy.Match(`(?i)secret|kms|service_?account`)

func sharesSecretsWithDomain(s *Resource, leaf diff.Leaf) bool {
	member, _ := leaf.After.(string)
	return strings.HasPrefix(member, "domain:") && s.has(catalog.Grant) && aboutSecrets(s.Type+" "+leaf.Beside("role"))
}

func gainsWildcard(s *Resource, leaf diff.Leaf) bool {
	if !weakening(catalog.AllowList, catalog.Privilege)(s, leaf) {
		return false
	}
	isWild := strings.Contains(diff.Text(leaf.After), "*") || catalog.IsAnyone(diff.Text(leaf.After)) && !s.opens(leaf)
	return isWild && (s.Edits() || diff.Text(leaf.After) == "*")
}
