package rules

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/prose"
)

// retentionRules are about data that goes, or can no longer be read, although nothing is deleted.
var retentionRules = slices.Concat(
	eitherSide(picking(rule{
		Name: "retention-shortened", Risk: drift.High, When: "logs, messages or backups are kept for less time",
		Label:     "deletes older data",
		Text:      "Applying **shortens how long it keeps data**{detail}, and what passes that age is deleted for good.",
		Checklist: "{address} can lose its older data", Implies: []string{"reverts-manual-change"},
	}, shortensRetention), aftermath{
		Label:     "keeps less",
		Text:      "It **keeps data for less time** since a change outside {tool}{detail}, and what is older does not come back.",
		Explained: "The data that {address} lost to its shorter retention is accounted for",
		Undone:    "{address} keeps its data long enough",
	}),
	expiry(drift.High, "a rule starts to expire objects, images or rows, or to do so sooner", "what it holds", catalog.Expiry),
	expiry(drift.Medium, "a rule does so for old versions only", "old versions", catalog.VersionExpiry),
	table{picking(rule{
		Name: "drops-part", Risk: drift.High, When: "a table loses a replica, an index, its stream or a column, or a backup plan loses a rule",
		Label:     "drops a part",
		Text:      "Applying **removes a part of it, with the data in that**{detail}.",
		Checklist: "Nothing needs the part that {address} loses",
	}, dropsPart)},
	eitherSide(picking(rule{
		Name: "key-disabled", Risk: drift.High, When: "an encryption key is disabled",
		Label:     "disables a key",
		Text:      "Applying **disables this key**{detail}, and whatever it encrypted cannot be read until it is enabled again.",
		Checklist: "Nothing that is in use is encrypted with {address}",
	}, weakening(catalog.KeyEnabled)), aftermath{
		Label:     "key disabled",
		Text:      "It is a **key that was disabled** outside {tool}{detail}, so whatever it encrypted cannot be read.",
		Explained: "Disabling {address} is explained, and it is safe to enable again",
		Undone:    "{address} is enabled again, or nothing needs it",
	}),
)

func expiry(risk drift.Risk, when, what prose.Text, age catalog.Meaning) table {
	expires := func(s *Resource) diff.Test {
		return func(leaf diff.Leaf) bool { return startsExpiry(s, leaf, age) }
	}
	return eitherSide(rule{
		Name: "expires-data", Risk: risk, When: when,
		Label:     "expires data",
		Text:      "Applying **starts to delete " + what + "**{detail}, including all that is already old enough.",
		Checklist: "Nothing that the rule of {address} expires is still needed",
		Applies:   func(s *Resource) bool { return (s.Edits() || s.joinsExistingStore()) && s.Changes(expires(s)) },
		Detail:    func(s *Resource) prose.Text { return inBrackets(s.values(expires(s))) },
	}, aftermath{
		Label:     "expiring data",
		Text:      "It has a **rule that deletes " + what + "**{detail}, set outside {tool}.",
		Explained: "The data that {address} has expired is accounted for",
		Undone:    "The expiry rule of {address} is removed, or declared in code",
	})
}

func shortensRetention(s *Resource, leaf diff.Leaf) bool {
	isLimited := s.weakens(leaf, catalog.RetentionOrForever) && leaf.Within[diff.Was] != nil
	return (isLimited || s.weakens(leaf, catalog.Retention)) && catalog.IsOn(leaf.After)
}

func dropsPart(s *Resource, leaf diff.Leaf) bool {
	return s.Is(drift.Update) && s.weakens(leaf, catalog.Part) && !s.hasOnlyMoved(leaf)
}

// joinsExistingStore finds a new policy for a store that may hold something.
func (s *Resource) joinsExistingStore() bool {
	return s.Is(drift.Create) && s.has(catalog.ExpiryPolicy) && !s.RefersToNew("bucket", "repository", "storage_account_id")
}

// startsExpiry picks out an age that is new or lower, or the switch or scope of a rule that has one.
func startsExpiry(s *Resource, leaf diff.Leaf, age catalog.Meaning) bool {
	if leaf.Kind == drift.Computed {
		return false
	}
	if s.means(leaf, catalog.Expiry) || s.means(leaf, catalog.VersionExpiry) {
		before, after, _ := catalog.Amounts(leaf)
		isSooner := after > 0 && (before <= 0 || after < before)
		isNew := !catalog.IsOn(leaf.Before) && catalog.IsOn(leaf.After) && diff.Text(leaf.After) != "-1"
		isNew = isNew || leaf.Before == nil && catalog.IsEmptyBlock(leaf)
		return (isSooner || isNew) && deletes(leaf) && s.expires(leaf, s.means(leaf, catalog.Expiry)) == age
	}
	if !leaf.Path.Has("rule", "rules", "lifecycle_rule") || s.Is(drift.Create) {
		return false
	}
	const ruleDepth = 2 // the list's name, and an index
	block, _ := leaf.Enclosing(func(block diff.Block) bool { return len(block.Path) == ruleDepth })
	isEnabled := diff.Named("status", "enabled", "type")(leaf) && leaf.Kind == drift.Modified && catalog.IsOn(leaf.After)
	losesFilter := leaf.Kind == drift.Removed && leaf.Path.Has("filter", "filters") && !s.strengthens(leaf, catalog.Scope)
	if block.Kind() != drift.Modified || !isEnabled && !losesFilter && !s.weakens(leaf, catalog.Scope) || !deletes(leaf) {
		return false
	}
	isCurrent := s.sets(catalog.Expiry, block.Sides[diff.WillBe]) || s.has(catalog.ExpiryPolicy) && s.sets(catalog.Retention, block.Sides[diff.WillBe])
	return (isCurrent || s.sets(catalog.VersionExpiry, block.Sides[diff.WillBe])) && s.expires(leaf, isCurrent) == age
}

// expires says what the rule around the difference deletes. One on Google Cloud can limit its age to old versions.
func (s *Resource) expires(leaf diff.Leaf, hasCurrentAge bool) catalog.Meaning {
	if hasCurrentAge && leaf.Within[diff.WillBe]["with_state"] != "ARCHIVED" {
		return catalog.Expiry
	}
	return catalog.VersionExpiry
}

// deletes leaves out a rule that is off, or whose action is another, such as moving objects or dropping unfinished uploads.
func deletes(leaf diff.Leaf) bool {
	if sides, found := leaf.Nearest("action"); found {
		isDeletion := func(word string) bool { return strings.EqualFold(word, "delete") || word == "expire" }
		if !slices.ContainsFunc(diff.Scalars(sides[diff.WillBe]["action"]), isDeletion) {
			return false
		}
	}
	for _, key := range []string{"status", "enabled"} {
		if sides, found := leaf.Nearest(key); found && !catalog.IsOn(sides[diff.WillBe][key]) {
			return false
		}
	}
	return true
}
