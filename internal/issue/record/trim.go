package record

import (
	"maps"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// LeftOut accounts for the findings that an issue has no room for.
type LeftOut struct {
	// Counts has the findings with no row, by action, and Folded those that only add to a row's count, by its key.
	Counts map[drift.Action]int `json:"counts,omitempty"`
	Folded map[string]int       `json:"folded,omitempty"`
	// Incidental has those among Counts that only hold others.
	Incidental map[drift.Action]int `json:"incidental,omitempty"`
	// Outside counts those with no row that were changed outside.
	Outside int `json:"outside,omitempty"`
	// Known has a few bytes for each one, so that it is not new next time.
	Known []byte `json:"known,omitempty"`
	// Unknown counts those that Known has no room for either. Risk is the highest among them.
	// Sum is their checksum, or 0 if that is not known.
	Unknown int        `json:"unknown,omitempty"`
	Risk    drift.Risk `json:"risk,omitempty"`
	Sum     uint32     `json:"sum,omitempty"`
	// FingerprintsOnly means that Known was made without the findings' hosts and digests, so those are unknown.
	FingerprintsOnly bool `json:"fingerprints_only,omitempty"`
	// Hosts are the first of those that any of them is on.
	Hosts []string `json:"hosts,omitempty"`
	// Entries counts what was cut from the report's other lists.
	Entries map[string]int `json:"entries,omitempty"`
	// Digest sums up all the findings, left out or not, and Keyed their hidden values. Digest is "" when none is left out.
	Digest string      `json:"digest,omitempty"`
	Keyed  drift.Keyed `json:"keyed,omitempty"`
	// Hidden has a few bytes for the hidden values of each one that has any.
	Hidden []byte `json:"hidden,omitempty"`
}

// Total counts the findings that have no row.
func (l LeftOut) Total() int { return pie.Sum(pie.Values(l.Counts)) }

// Room is how much of a record an issue can hold.
type Room struct {
	Rows, PerRow int
	// ChangeBytes is for each item's changes, and Entries for each of the other lists.
	ChangeBytes, Entries int
	// Hosts is how many names of hosts all the items may keep, beyond those that are shown.
	Hosts int
}

// Trim returns the record cut to the room. The riskiest findings stay, and the rest are counted.
func (r Record) Trim(room Room) Record {
	out := r.LeftOut
	out.Counts = cloneOrMake(out.Counts)
	out.Folded = cloneOrMake(out.Folded)
	out.Incidental = cloneOrMake(out.Incidental)
	out.Known = slices.Clone(out.Known)
	out.Hidden = slices.Clone(out.Hidden)
	var kept, cut []drift.Item
	for row, group := range drift.Groups(r.Active()) {
		keep := min(len(group.Items), room.PerRow)
		if row >= room.Rows {
			keep = 0
			item := group.Items[0]
			count := len(group.Items) + out.Folded[group.Key]
			out.Counts[item.Action] += count
			if item.IsIncidental() {
				out.Incidental[item.Action] += count
			}
			if item.Cause.FromOutside() {
				out.Outside += count
			}
			delete(out.Folded, group.Key)
		} else if keep < len(group.Items) {
			out.Folded[group.Key] += len(group.Items) - keep
		}
		kept = append(kept, group.Items[:keep]...)
		cut = append(cut, group.Items[keep:]...)
	}
	for _, item := range cut {
		out.remember(item)
		out.rememberHidden(item)
	}
	out.Hosts = hostsOf(cut, out.Hosts)
	if len(cut) > 0 {
		if out.Digest == "" {
			out.Digest = fingerprints(r.Report.Items)
			out.Keyed = keyedSum(r.Report.Items)
		}
		r.LeftOut = out
	}

	for _, item := range r.Held() {
		kept = append(kept, item.AbridgeNaming(min(room.ChangeBytes, heldBytes(item))))
	}
	for i := range kept {
		kept[i] = kept[i].Abridge(room.ChangeBytes)
		if i >= room.Entries {
			kept[i].Object.History = "" // a link is longer than its row
		}
	}
	drift.SortItems(kept)
	r.Report.Items = kept
	r.trimHosts(room.Hosts)
	r.trimLater()
	r.trimLists(room.Entries)
	r.trimHandWritten(room)
	return r
}

// heldBytes is the room for a held item's changes, which the issue does not list. Those from outside tell later whether they were adopted.
func heldBytes(item drift.Item) int {
	if item.Cause.FromOutside() {
		return 8000
	}
	return 200
}

// trimHosts keeps the names by which a new host is told from a known one, for the riskiest findings first.
func (r *Record) trimHosts(budget int) {
	const repeatsPerName = 25 // a list that is there already takes next to no room once it is compressed
	counted := map[string]bool{}
	for i, item := range r.Report.Items {
		cost := len(item.Hosts)
		if cost <= drift.MostNames {
			continue
		}
		if counted[item.HostsHash()] {
			cost /= repeatsPerName
		}
		if hold := r.HoldOn(item); cost > budget && (hold == nil || hold.HostsHash != "") {
			r.Report.Items[i] = item.AbridgeHosts()
			continue
		}
		counted[item.HostsHash()] = true
		budget -= cost
	}
}

// IgnoredEntry is the name under which LeftOut.Entries counts the ignored items with this action that were cut.
func IgnoredEntry(action drift.Action) string { return IgnoredList + " " + string(action) }

// The names under which LeftOut.Entries counts what was cut from a report's other lists.
const (
	ObservedList   = "observed"
	NotCheckedList = "not_checked"
	IgnoredList    = "ignored"
	RestartList    = "restarts"
	RefreshList    = "refreshes"
	NodeList       = "nodes"
	WarningList    = "warnings"
)

func (r *Record) trimLists(limit int) {
	cut := cloneOrMake(r.LeftOut.Entries)
	report := &r.Report
	report.Observed = head(report.Observed, limit, cut, ObservedList)
	for i := range report.Observed {
		report.Observed[i] = report.Observed[i].Abridge(300).AbridgeHosts()
	}
	report.NotChecked = pie.Map(head(report.NotChecked, limit, cut, NotCheckedList), drift.Gap.Abridge)
	report.Ignored = slices.Clone(report.Ignored)
	slices.SortStableFunc(report.Ignored, func(a, b drift.Ignored) int { return b.Risk.Rank() - a.Risk.Rank() })
	for _, ignored := range report.Ignored[min(len(report.Ignored), limit):] {
		if ignored.Action != "" && ignored.Risk != "" {
			cut[IgnoredEntry(ignored.Action)]++
		}
	}
	report.Ignored = head(report.Ignored, limit, cut, IgnoredList)
	isRestart := func(refresh drift.Refresh) bool { return refresh.Effect == drift.Restart }
	restarts := head(pie.Filter(report.Refreshes, isRestart), limit, cut, RestartList)
	others := head(pie.FilterNot(report.Refreshes, isRestart), limit/2, cut, RefreshList)
	report.Refreshes = pie.Map(append(restarts, others...), drift.Refresh.Abridge)
	report.Nodes = pie.Map(head(report.Nodes, limit, cut, NodeList), drift.Nodes.Abridge)
	report.Warnings = head(report.Warnings, limit, cut, WarningList)
	report.Restarts = nil // Refreshes has them too
	report.Folders = nil
	report.Reads = nil
	report.Owners = nil
	report.Fates = nil
	if len(cut) > 0 {
		r.LeftOut.Entries = cut
	}
}

// trimHandWritten bounds what is short in any real report, since a report can be written by hand.
func (r *Record) trimHandWritten(room Room) {
	const mostEntries, longestText = 50, 3000
	report := &r.Report
	if len(report.Health) > mostEntries { // a failing one must stay in sight
		passing := pie.Filter(report.Health, func(h drift.Health) bool { return h.Passed })
		report.Health = pie.Top(append(report.FailingHealth(), passing...), mostEntries)
	}
	report.Commits = pie.Top(report.Commits, room.Entries)
	report.Namespaces = pie.Top(report.Namespaces, mostEntries)
	if text := strings.Join(report.Reproduce, "\n"); len(text) > longestText {
		report.Reproduce = nil // half a command is worse than the general one
	}
	if r.Failure != nil {
		failure := *r.Failure
		failure.Error = prose.Clip(failure.Error, longestText)
		r.Failure = &failure
	}
	if names := slices.Sorted(maps.Keys(r.Remarks)); len(names) > room.Rows {
		r.Remarks = maps.Clone(r.Remarks)
		maps.DeleteFunc(r.Remarks, func(name string, _ Remark) bool { return name >= names[room.Rows] })
	}
}

// head returns the start of a list, and counts the rest in cut, under the name.
func head[T any](list []T, limit int, cut map[string]int, name string) []T {
	if len(list) > limit {
		cut[name] += len(list) - limit
	}
	return pie.Top(list, limit)
}

func cloneOrMake[K comparable, V any](original map[K]V) map[K]V {
	clone := make(map[K]V, len(original))
	maps.Copy(clone, original)
	return clone
}

func fingerprints(items []drift.Item) string {
	return drift.Hash(pie.Map(items, drift.Item.Fingerprint)...)
}

// HasFolded reports whether one of the findings is in a row with members that the record does not list.
func (r Record) HasFolded(items []drift.Item) bool {
	return slices.ContainsFunc(items, func(item drift.Item) bool { return r.LeftOut.Folded[item.GroupKey()] > 0 })
}
