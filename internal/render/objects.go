package render

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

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
func objectWords(item drift.Item) prose.Text {
	const longest = 80
	object := item.Object
	var parts []prose.Text
	if object.Name != "" && !strings.HasSuffix(item.Address, "."+object.Name) && !strings.HasSuffix(item.Address, `["`+object.Name+`"]`) {
		parts = append(parts, prose.Quote(prose.Clip(object.Name, longest)))
	}
	if object.Account != "" {
		parts = append(parts, "in "+prose.Name(object.Account))
	}
	if object.Region != "" {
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

// whereWords names the accounts that the items are in, as in " in account `1`", or is "".
func whereWords(items []drift.Item) prose.Text {
	const mostNamed = 3
	accounts := distinct(items, accountOf)
	switch len(accounts) {
	case 0:
		return ""
	case 1:
		return " in " + accountNoun(accounts[0]) + " " + prose.Name(accounts[0])
	}
	return " in " + accountNoun(accounts[0]) + "s " + prose.Names(accounts, mostNamed)
}

// historyLink links the page that says who changed the item, if it has one.
func historyLink(item drift.Item, separator, words markdown.Text) markdown.Text {
	address, err := url.Parse(item.Object.History)
	if err != nil || address.Scheme != "https" || address.Host == "" || strings.ContainsAny(address.String(), " ()<>\\`\"") {
		return ""
	}
	return separator + "[" + words + "](" + markdown.Text(address.String()) + ")"
}

const whoChangedIt = "who changed it"

// varying says what differs from finding to finding, and so has to be said of each.
type varying struct{ cause, hosts, account bool }

func (d *draft) whatVaries() varying {
	changes := d.changes()
	cause := func(item drift.Item) string { return string(item.Cause) }
	isPlain := len(changes) > 0 && (changes[0].Cause == drift.Outside || changes[0].Cause == drift.Code)
	return varying{
		cause:   varies(changes, cause) || d.words.KeepsState && !isPlain,
		hosts:   varies(changes, drift.Item.HostsHash),
		account: len(distinct(changes, accountOf)) > 1,
	}
}

// changes lists the active findings that are not checks.
func (d *draft) changes() []drift.Item {
	return slices.DeleteFunc(slices.Clone(d.record.Active()), func(item drift.Item) bool { return item.Action == drift.Check })
}

func varies(items []drift.Item, by func(drift.Item) string) bool {
	return slices.ContainsFunc(items, func(item drift.Item) bool { return by(item) != by(items[0]) })
}

// Whereabouts names an item's real object, and links its history.
func Whereabouts(item drift.Item) markdown.Text {
	text := markdown.Inline(objectWords(item))
	if text == "" {
		return historyLink(item, "", whoChangedIt)
	}
	return text + historyLink(item, " · ", whoChangedIt)
}

// ChangedByWords says "last", since a cluster keeps one time for all that a client has changed.
func ChangedByWords(by drift.ChangedBy) prose.Text {
	switch {
	case by.Who == "":
		return ""
	case by.Call != "":
		return callWords(by)
	case by.At.IsZero():
		return "changed by " + prose.Name(by.Who)
	}
	return "changed by " + prose.Name(by.Who) + ", last at " + minuteOf(by.At)
}

var callerKinds = map[drift.CallerKind]prose.Text{drift.Person: " (a person)", drift.Pipeline: " (a pipeline)", drift.Service: " (a service)"}

// callWords names only the last call, since a log does not say which one made the difference.
func callWords(by drift.ChangedBy) prose.Text {
	object := prose.Text("it")
	if by.On != "" {
		object = prose.Name(by.On)
	}
	words := "last call that changed " + object + ": " + prose.Name(by.Call) + " by " + prose.Name(by.Who) + callerKinds[by.Kind] + " at " + minuteOf(by.At)
	if len(by.Earlier) > 0 {
		words += ", after calls by " + prose.Names(by.Earlier, 2)
	}
	return words
}

func minuteOf(at time.Time) prose.Text {
	return prose.Text(at.UTC().Format("2006-01-02 15:04")) + " UTC"
}
