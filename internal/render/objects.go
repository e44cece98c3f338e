package render

import (
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file names the real objects behind addresses, and where they are.

func accountOf(item drift.Item) string { return item.Object.Account }
func regionOf(item drift.Item) string  { return item.Object.Region }

// distinct lists the values that are not empty, each once.
func distinct(items []drift.Item, of func(drift.Item) string) []string {
	return drift.SortedSet(slices.DeleteFunc(pie.Map(items, of), func(value string) bool { return value == "" }))
}

// objectWords leaves out a name that the address has already.
func objectWords(item drift.Item, withAccount, withRegion bool) prose.Text {
	const longest = 80
	object := item.Object
	var parts []prose.Text
	if object.Name != "" && !strings.HasSuffix(item.Address, "."+object.Name) && !strings.HasSuffix(item.Address, `["`+object.Name+`"]`) {
		parts = append(parts, prose.Quote(prose.Clip(object.Name, longest)))
	}
	if withAccount && object.Account != "" {
		parts = append(parts, "in "+prose.Name(object.Account))
	}
	if withRegion && object.Region != "" {
		parts = append(parts, "in "+prose.Name(object.Region))
	}
	return prose.Join(parts, " ")
}

var (
	accountNumber = regexp.MustCompile(`^\d{12}$`)
	subscription  = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
)

// accountNoun is what the cloud whose ID this is calls it.
func accountNoun(id string) prose.Text {
	switch {
	case accountNumber.MatchString(id):
		return "account"
	case subscription.MatchString(id):
		return "subscription"
	}
	return "project"
}

// whereWords is a sentence about the accounts and regions that the items are in, or nothing.
func whereWords(items []drift.Item) prose.Text {
	const mostNamed = 3
	names := func(noun prose.Text, values []string) prose.Text {
		if len(values) > 1 {
			noun += "s"
		}
		return noun + " " + prose.Names(values, mostNamed)
	}
	var parts []prose.Text
	if accounts := distinct(items, accountOf); len(accounts) > 0 {
		parts = append(parts, names(accountNoun(accounts[0]), accounts))
	}
	if regions := distinct(items, regionOf); len(regions) > 0 {
		parts = append(parts, names("region", regions))
	}
	if len(parts) == 0 {
		return ""
	}
	return " This is in " + prose.Join(parts, ", ") + "."
}

// Whereabouts names an item's real object, and links its history.
func Whereabouts(item drift.Item) markdown.Text {
	text := markdown.Inline(objectWords(item, true, true))
	if text == "" {
		return historyLink(item, "")
	}
	return text + historyLink(item, " · ")
}

// changedByWords says "last", since a cluster keeps one time for all that a client has changed.
func changedByWords(by drift.ChangedBy) prose.Text {
	switch {
	case by.Who == "":
		return ""
	case by.At.IsZero():
		return "changed by " + prose.Name(by.Who)
	}
	return "changed by " + prose.Name(by.Who) + ", last at " + prose.Text(by.At.UTC().Format("2006-01-02 15:04")) + " UTC"
}
