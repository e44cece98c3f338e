package assess

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
)

// This file makes one item of a change that several hosts have.

type hostItems struct {
	inOrder  []*sharedItem
	byChange map[string]*sharedItem
	// refreshes may repeat an address, once for each host.
	refreshes []drift.Refresh
}

// sharedItem is the first host's item, with what the others add to it.
type sharedItem struct {
	item         drift.Item
	observed     bool
	foldFrom     int
	detailVaries bool
	values       hostValues
}

func (h *hostItems) add(item drift.Item, s *hazard.Subject) {
	key := fmt.Sprint(s.Observed, item.Cause, editsOf(item))
	shared := h.byChange[key]
	if shared == nil {
		shared = &sharedItem{item: item, observed: s.Observed, foldFrom: s.FoldFrom}
		shared.values.add(item)
		h.byChange[key] = shared
		h.inOrder = append(h.inOrder, shared)
		return
	}
	shared.values.add(item)
	into := &shared.item
	into.HidesValues = into.HidesValues || item.HidesValues
	into.Withheld = into.Withheld.Or(item.Withheld)
	into.Hosts = append(into.Hosts, item.Hosts...)
	into.Risk = drift.MaxRisk(into.Risk, item.Risk)
	if into.Digest != item.Digest { // it would change whenever the first host is put right
		into.Digest = ""
		for i := range into.Changes {
			into.Changes[i].Lines = ""
		}
	}
	shared.detailVaries = shared.detailVaries || into.Detail != item.Detail
	into.Detail = min(into.Detail, item.Detail)
	for _, note := range item.Notes {
		if !slices.Contains(into.Notes, note) {
			into.Notes = append(into.Notes, note)
		}
	}
}

// editsOf is equal for one change on several hosts. The lines around an edit often name the host, and are no part of it.
func editsOf(item drift.Item) string {
	item.Changes = slices.Clone(item.Changes)
	for i, change := range item.Changes {
		var edits strings.Builder
		for line := range strings.Lines(change.Diff) {
			if line[0] != ' ' && line[0] != '@' {
				edits.WriteString(line)
			}
		}
		item.Changes[i].Diff = edits.String()
	}
	return item.Fingerprint()
}

func (h *hostItems) finish() []*sharedItem {
	rows := map[string][]*sharedItem{}
	for _, shared := range h.inOrder {
		shared.item.Hosts = drift.SortedSet(shared.item.Hosts)
		if shared.detailVaries && shared.item.Detail != "" {
			shared.item.Detail += " (varies by host)"
		}
		if shared.foldFrom > 0 && !shared.observed {
			key := shared.item.GroupKey()
			rows[key] = append(rows[key], shared)
		}
	}
	for _, row := range rows {
		for _, shared := range row {
			if len(row) < shared.foldFrom {
				shared.item.Family = ""
			}
		}
	}
	return h.inOrder
}

// Refresh records that applying would set off a service, a command or a handler. Those of one address and effect become one.
func (b *Builder) Refresh(refresh drift.Refresh) {
	refresh.Address = b.names.address(refresh.Address)
	refresh.Because = pie.Map(refresh.Because, b.names.address)
	refresh.Hosts = b.names.hostList(refresh.Hosts)
	b.hosts.refreshes = append(b.hosts.refreshes, refresh)
}

var effectOrder = []drift.Effect{drift.Restart, drift.Start, drift.Run}

func compareRefreshes(a, b drift.Refresh) int {
	return cmp.Or(slices.Index(effectOrder, a.Effect)-slices.Index(effectOrder, b.Effect), cmp.Compare(a.Address, b.Address))
}

func (b *Builder) finishRefreshes() {
	slices.SortFunc(b.hosts.refreshes, compareRefreshes)
	var merged []drift.Refresh
	for _, refresh := range b.hosts.refreshes {
		last := len(merged) - 1
		if last < 0 || compareRefreshes(merged[last], refresh) != 0 {
			merged = append(merged, refresh)
			continue
		}
		merged[last].Because = append(merged[last].Because, refresh.Because...)
		merged[last].Hosts = append(merged[last].Hosts, refresh.Hosts...)
	}
	for i, refresh := range merged {
		merged[i].Because = drift.SortedSet(refresh.Because)
		merged[i].Hosts = drift.SortedSet(refresh.Hosts)
		if refresh.Effect == drift.Restart {
			b.report.Restarts = append(b.report.Restarts, refresh.Address)
		}
	}
	b.report.Refreshes = merged
}
