package command

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/render"
	"driftbot/internal/text/glob"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Ignore accepts items, or parts of them, for as long as their change stays the same.
type Ignore struct{ chatops.Maintainers }

// Describe implements chatops.Command.
func (Ignore) Describe() chatops.Description {
	return chatops.Description{
		Verb:        "ignore",
		Does:        "Accepts those items, or those attributes and hosts of them, until their change is different",
		Addresses:   chatops.SomeAddresses,
		TakesParts:  true,
		TakesReason: true,
		On:          chatops.OnTargets,
	}
}

// mostParts bounds the attributes and the hosts that one hold names.
const mostParts = 50

// Decide implements chatops.Command.
func (Ignore) Decide(issue *chatops.Issue, call chatops.Call) chatops.Outcome {
	outcome := issue.FindSeen(call)
	outcome.Problem = cmp.Or(outcome.Problem, unknownPart(call, outcome.Items))
	if outcome.Problem != "" {
		return outcome
	}
	named := outcome.Items
	outcome.Items = nil
	for _, item := range named {
		ignore, applies := ignoreOf(item, call, issue.Record.Holds)
		if len(ignore.Attributes) > mostParts || len(ignore.Hosts) > mostParts {
			return chatops.Outcome{Problem: "That is more than " + prose.Number(mostParts) + " attributes or hosts of one item. " +
				"Ignore all of it with `attributes *` and no hosts, or use `ignore` in `.driftbot.yaml`."}
		}
		if applies {
			outcome.Items = append(outcome.Items, item)
			outcome.Holds = append(outcome.Holds, ignore)
		}
	}
	if len(outcome.Items) == 0 {
		return chatops.Outcome{Problem: "No item has those attributes on those hosts, so I changed nothing."}
	}
	return hold(issue, outcome)
}

// ignoreOf returns the call's hold on an item, and whether the item has any of the parts that the call names.
func ignoreOf(item drift.Item, call chatops.Call, earlier []record.Hold) (record.Hold, bool) {
	ignore := record.Hold{By: call.Author, Reason: call.Reason}.For(item)
	if len(call.Hosts) > 0 {
		ignore.HostsHash = ""
		ignore.Hosts = pie.Filter(item.Hosts, func(host string) bool { return matchesAny(call.Hosts, host, glob.Match) })
		if len(ignore.Hosts) == 0 {
			return ignore, false
		}
	}
	names := func(change drift.Change) bool { return matchesAny(call.Attributes, change.Path, namesPath) }
	switch {
	case item.Action != drift.Update: // accepting an attribute is not accepting that the resource is destroyed for it
		return ignore, len(call.Attributes) == 0 || slices.Contains(call.Attributes, "*")
	case len(call.Attributes) == 0 && item.Cause == drift.Both: // what the code asks for still has to be applied
		names = func(change drift.Change) bool { return change.Cause.FromOutside() }
		if !slices.ContainsFunc(item.Changes, names) {
			return ignore, true
		}
	case len(call.Attributes) == 0,
		slices.Contains(call.Attributes, "*") && (len(item.Changes) == 0 || item.ChangeCount() > mostParts || item.Abridged != nil):
		return ignore, true
	}
	for _, change := range item.Changes {
		ignoredAlready := slices.ContainsFunc(earlier, func(old record.Hold) bool {
			return old.IsAbout(item) && old.Has(change) && old.HostsHash == ignore.HostsHash && slices.Equal(old.Hosts, ignore.Hosts)
		})
		if names(change) || ignoredAlready {
			ignore.Attributes = append(ignore.Attributes, record.AttributeOf(change))
		}
	}
	return ignore.Pinned(item), slices.ContainsFunc(item.Changes, names)
}

// namesPath takes a path as the details show it, or as a table shortens it.
func namesPath(pattern, path string) bool {
	return glob.Covers(pattern, path) || glob.Match("*."+pattern, path) || pattern == drift.Change{Path: path}.ShortPath()
}

func matchesAny(patterns []string, name string, match func(pattern, name string) bool) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return match(pattern, name) })
}

// unknownPart words an attribute or a host that none of the items has, or returns "".
func unknownPart(call chatops.Call, items []drift.Item) prose.Text {
	var paths, hosts []string
	for _, item := range items {
		hosts = append(hosts, item.Hosts...)
		for _, change := range item.Changes {
			if item.Action == drift.Update {
				paths = append(paths, change.Path)
			}
		}
	}
	unknown := func(patterns, known []string, match func(pattern, name string) bool, what prose.Text) prose.Text {
		for _, pattern := range patterns {
			if pattern != "*" && !slices.ContainsFunc(known, func(name string) bool { return match(pattern, name) }) {
				return "No " + what + " here matches " + prose.Name(pattern) + ", so I changed nothing. " +
					"There are " + cmp.Or(prose.Names(drift.SortedSet(known), 5), "none") + "."
			}
		}
		return ""
	}
	return cmp.Or(unknown(call.Attributes, paths, namesPath, "attribute of an update"), unknown(call.Hosts, hosts, glob.Match, "host"))
}

// Reply implements chatops.Command.
func (Ignore) Reply(answer chatops.Answer) markdown.Text {
	outcome := answer.Outcome
	text := "I will ignore " + subjectOf(answer)
	if len(answer.Call.Hosts) > 0 {
		text += " on " + prose.Names(answer.Call.Hosts, 5)
	}
	text += " until the change is different."
	var only []string
	var keyed, unkeyed bool
	for at, item := range outcome.Items {
		hides := item.HidesValues || slices.ContainsFunc(item.Changes, drift.Change.IsHidden)
		keyed = keyed || hides && item.Keyed != "" && item.Withheld == ""
		unkeyed = unkeyed || hides && item.Keyed == "" && item.Withheld == ""
		for _, change := range item.Changes {
			if hold := outcome.Holds[at]; hold.Fingerprint == "" && hold.Has(change) && !slices.Contains(only, change.Path) {
				only = append(only, change.Path)
			}
		}
	}
	if len(only) > 0 {
		text += " That covers only " + prose.Names(only, 5) + ", and the other changes stay in the issue. " +
			"To ignore those too, add `attributes *`."
	}
	switch {
	case unkeyed && answer.Record.Report.Key == "":
		text += " I have no key for hidden values, so this also covers any other value in the same attributes and lines. " +
			"With `DRIFTBOT_FINGERPRINT_KEY` set, it would not."
	case unkeyed:
		text += " The tool does not tell me its hidden values, so this also covers any other value in the same attributes."
	case keyed:
		text += " Another hidden value counts as different."
	}
	if withheld := render.Withheld(outcome.Items); withheld != "" {
		text += " " + withheld
	}
	var reply markdown.Document
	reply.Say(text + " To make that permanent, whatever the values, add this to `.driftbot.yaml`:")
	reply.Paragraph(markdown.Fenced("yaml", ignoreYAML(answer)))
	return reply.Text()
}

// ignoreYAML is as narrow as the holds: an update by its attributes, anything else by its action, and both by their hosts.
func ignoreYAML(answer chatops.Answer) string {
	const mostEntries = 20
	holds := map[string]record.Hold{}
	for at, item := range answer.Outcome.Items {
		holds[item.Fingerprint()] = answer.Outcome.Holds[at]
	}
	var out strings.Builder
	list := func(key string, values []string) {
		if len(values) > 0 {
			fmt.Fprintf(&out, "    %s: %s\n", key, listYAML(values))
		}
	}
	out.WriteString("ignore:\n")
	groups := drift.Groups(answer.Outcome.Items)
	for _, group := range pie.Top(groups, mostEntries) {
		item := group.Items[0]
		hold := holds[item.Fingerprint()]
		fmt.Fprintf(&out, "  - target: %s\n    address: %s\n", strconv.Quote(answer.Record.Key), addressYAML(group))
		paths := heldPaths(item, hold)
		list("attributes", paths)
		if len(paths) == 0 {
			fmt.Fprintf(&out, "    actions: [%s]\n", item.Action)
		}
		list("hosts", hold.Hosts)
		if hold.Reason != "" {
			fmt.Fprintf(&out, "    reason: %s\n", strconv.Quote(hold.Reason))
		}
	}
	if len(groups) > mostEntries {
		fmt.Fprintf(&out, "  # and %d more, which one address with * could cover\n", len(groups)-mostEntries)
	}
	return out.String()
}

// heldPaths lists an update's ignored attributes, unless they are all of many.
func heldPaths(item drift.Item, hold record.Hold) []string {
	const most = 10
	whole := hold.Fingerprint != ""
	if item.Action != drift.Update || whole && (item.ChangeCount() > most || item.ChangeCount() > len(item.Changes)) {
		return nil
	}
	var paths []string
	for _, change := range item.Changes {
		if whole || hold.Has(change) {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// addressYAML lists the members of a group whose name is no pattern for them.
func addressYAML(group drift.Group) string {
	if glob.MatchAddress(group.Address(), group.Items[0].Address) || len(group.Items) == 1 {
		return strconv.Quote(group.Address())
	}
	return listYAML(drift.Addresses(group.Items))
}

// listYAML quotes each value, so that YAML takes it for a string whatever is in it.
func listYAML(values []string) string {
	return "[" + strings.Join(pie.Map(values, strconv.Quote), ", ") + "]"
}
