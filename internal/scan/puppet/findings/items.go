package findings

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"maps"
	"path"
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/redact"
	"driftbot/internal/scan/puppet/catalog"
)

// addItems assesses each distinct change once, and merges those that read the same.
func (f *Fleet) addItems() {
	report := &f.out.Report
	keys := slices.SortedFunc(maps.Keys(f.entries), func(a, b [sha256.Size]byte) int {
		if order := cmp.Compare(f.entries[a].subject.Item.Address, f.entries[b].subject.Item.Address); order != 0 {
			return order
		}
		return cmp.Or(slices.Compare(f.entries[a].hosts.sorted(), f.entries[b].hosts.sorted()), bytes.Compare(a[:], b[:]))
	})
	position := map[string]int{}
	for _, key := range keys {
		e := f.entries[key]
		delete(f.entries, key) // the raw values are no longer needed
		item, kept := f.assess(e)
		if !kept {
			continue
		}
		list, identity := &report.Items, identityOf(item)
		if e.subject.Observed {
			list, identity = &report.Observed, "observed"+identity
		}
		if at, seen := position[identity]; seen {
			merge(&(*list)[at], item)
		} else {
			position[identity], *list = len(*list), append(*list, item)
		}
	}
	unfoldFew(report.Items)
}

func (f *Fleet) assess(e *entry) (drift.Item, bool) {
	s, name := e.subject, f.name
	s.Item.Address, s.Item.PreviousAddress = name(s.Item.Address), name(s.Item.PreviousAddress)
	s.Item.Indirect = s.Puppet.Container
	s.Item.Family, s.Item.Hosts = familyOf(s.Item.Address), e.hosts.sorted()
	if s.Item.File = f.locate(s.Item.File); s.Item.File == "" {
		s.Item.Line = 0
	}
	s.Puppet.PurgedBy, s.Puppet.Restarts = name(s.Puppet.PurgedBy), f.names(s.Puppet.Restarts)
	if s.Puppet.Container && f.out.Redactor.Mode == redact.All {
		for i, leaf := range s.Leaves {
			s.Leaves[i].Sensitive = leaf.Sensitive || f.partOfHiddenText(leaf.Before) || f.partOfHiddenText(leaf.After)
		}
	}
	item, kept := f.out.Assess(s)
	const longestDiff = 6000
	for i, change := range item.Changes {
		// A hunk's heading can quote a line that redaction has not seen.
		if change.Diff != "" && change.Path == "content" && e.hunks != "" && len(e.hunks) <= longestDiff && !strings.Contains(e.hunks, " @@ ") {
			item.Changes[i].Diff = e.hunks
		}
	}
	return item, kept
}

// partOfHiddenText finds the class parameter that a template has put into a file whose content is hidden.
func (f *Fleet) partOfHiddenText(value any) bool {
	const shortest = 6
	found := false
	diff.Walk(value, func(_ diff.Path, scalar any) {
		if part := diff.Text(scalar); len(part) >= shortest {
			for text := range f.hiddenTexts {
				found = found || strings.Contains(text, part)
			}
		}
	})
	return found
}

// name masks an address once, however many items and refreshes mention it.
func (f *Fleet) name(raw string) string {
	if _, known := f.shown[raw]; !known {
		f.shown[raw] = f.out.Redactor.Name(raw)
	}
	return f.shown[raw]
}

func (f *Fleet) names(raw []string) []string {
	var shown []string
	for _, name := range raw {
		shown = append(shown, f.name(name))
	}
	return shown
}

// familyOf puts files together by their folder, titles that are phrases by how they start, and anything else by its type.
func familyOf(address string) string {
	kind, title, _ := strings.Cut(address, "[")
	switch words := strings.Fields(title); {
	case strings.HasPrefix(title, "/") && kind != "Exec":
		return kind + "[" + path.Join(path.Dir(title), "*") + "]"
	case len(words) > 2:
		return kind + "[" + words[0] + " " + words[1] + " *]"
	}
	return kind + "[*]"
}

// unfoldFew keeps the names of changed and removed resources in sight, unless there are too many to read.
func unfoldFew(items []drift.Item) {
	const many = 10
	rows := map[string][]*drift.Item{}
	for i, item := range items {
		if item.Action == drift.Update || item.Action == drift.Delete {
			key := item.GroupKey()
			rows[key] = append(rows[key], &items[i])
		}
	}
	for _, row := range rows {
		for _, item := range row {
			if len(row) < many {
				item.Family = ""
			}
		}
	}
}

// identityOf is equal for one change on several nodes. The lines around an edit often name the node, and are no part of it.
func identityOf(item drift.Item) string {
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
	return item.Fingerprint() + string(item.Cause)
}

// merge adds another node's item, which has the same identity.
func merge(into *drift.Item, item drift.Item) {
	into.Hosts = slices.Compact(slices.Sorted(slices.Values(slices.Concat(into.Hosts, item.Hosts))))
	into.Risk = drift.MaxRisk(into.Risk, item.Risk)
	for _, note := range item.Notes {
		if !slices.Contains(into.Notes, note) {
			into.Notes = append(into.Notes, note)
		}
	}
}

// addRefreshes leaves out what only ignored changes lead to.
func (f *Fleet) addRefreshes() {
	report := &f.out.Report
	ignored := set{}
	for _, entry := range report.Ignored {
		ignored[entry.Address] = len(entry.Attributes) == 0
	}
	for _, item := range report.Items {
		delete(ignored, item.Address)
	}
	for key, r := range f.refreshes {
		because := slices.DeleteFunc(f.names(r.because.sorted()), func(address string) bool { return ignored[address] })
		// A full list may have been cut, and then there can be causes that are not ignored.
		if len(report.Items) == 0 || len(because) == 0 && len(r.because) > 0 && len(r.because) < catalog.MostReasons {
			continue
		}
		report.Refreshes = append(report.Refreshes, drift.Refresh{
			Address: f.name(key.address), Effect: key.effect, Because: because[:min(len(because), catalog.MostReasons)], Hosts: r.hosts.sorted(),
		})
	}
	order := []drift.Effect{drift.Restart, drift.Start, drift.Run}
	slices.SortFunc(report.Refreshes, func(a, b drift.Refresh) int {
		return cmp.Or(slices.Index(order, a.Effect)-slices.Index(order, b.Effect), cmp.Compare(a.Address, b.Address), slices.Compare(a.Because, b.Because))
	})
	for _, refresh := range report.Refreshes {
		if refresh.Effect == drift.Restart {
			report.Restarts = append(report.Restarts, refresh.Address)
		}
	}
}
