package findings

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/puppet/catalog"
	"driftbot/internal/scan/puppet/rules"
	"driftbot/internal/text/prose"
)

// addItems adds each distinct change once. It returns, by address, whether any change to it is in the report.
func (f *Fleet) addItems(out *assess.Builder) (kept map[string]bool) {
	keys := slices.SortedFunc(maps.Keys(f.entries), func(a, b [sha256.Size]byte) int {
		if order := cmp.Compare(f.entries[a].Item.Address, f.entries[b].Item.Address); order != 0 {
			return order
		}
		return cmp.Or(slices.Compare(f.entries[a].hosts.sorted(), f.entries[b].hosts.sorted()), bytes.Compare(a[:], b[:]))
	})
	var changes, declarations []*entry
	// unchanged holds the nodes with a declaration, until a change to the node itself is in the report.
	unchanged := set{}
	for _, key := range keys {
		if e := f.entries[key]; e.OnlyDeclares {
			declarations = append(declarations, e)
			maps.Copy(unchanged, e.hosts)
		} else {
			changes = append(changes, e)
		}
	}
	clear(f.entries) // the raw values are no longer needed
	maps.DeleteFunc(unchanged, func(node string, _ bool) bool { return f.partlyCompared[node] })

	kept = map[string]bool{}
	add := func(e entry, nodes ...string) bool {
		address := e.Item.Address
		isKept := len(nodes) > 0 && out.Add(f.finding(&e, nodes, out))
		if !e.Observed {
			kept[address] = kept[address] || isKept
		}
		return isKept
	}
	for _, e := range changes {
		var others []string
		for _, node := range e.hosts.sorted() {
			if !unchanged[node] || e.Item.Cause != drift.Code {
				others = append(others, node)
			} else if add(*e, node) { // alone, since an ignore may name it
				delete(unchanged, node)
			}
		}
		add(*e, others...)
	}
	// A declaration explains the changes on its node, and is no drift without them.
	for _, e := range declarations {
		add(*e, slices.DeleteFunc(e.hosts.sorted(), func(node string) bool { return unchanged[node] })...)
	}
	return kept
}

// foldFrom keeps the names of changed and removed resources in sight, unless there are too many to read.
const foldFrom = 10

func (f *Fleet) finding(e *entry, nodes []string, out *assess.Builder) *rules.Resource {
	e.Item.Indirect = e.Container
	e.Item.Family = familyOf(out.Name(e.Item.Address))
	e.Item.Object = objectOf(out.Name(e.Item.Address))
	isDirectory := diff.Get(e.Before, "ensure") == "directory" || diff.Get(e.After, "ensure") == "directory"
	if e.Item.Object.Kind == "file" && isDirectory {
		e.Item.Object.Kind = "directory"
	}
	e.Item.Hosts = nodes
	e.Item.File = f.locate(e.Item.File)
	if e.Item.File == "" {
		e.Item.Line = 0
	}
	e.Clues = f.cluesTo(e)
	if e.Path != "" && !strings.Contains(e.Item.Address, e.Path) && out.Values() != redact.None {
		e.ShownPath = shownPath(e.Path, out)
	}
	if e.Is(drift.Update, drift.Delete) {
		e.FoldFrom = foldFrom
	}
	for i, leaf := range e.Leaves {
		// Only one that would be shown is marked, since the mark has the issue call an ordinary file sensitive.
		if name := leaf.Path.Name(); slices.Contains(e.checksums, name) && out.Show(name, leaf.Before).After+out.Show(name, leaf.After).After != "" {
			e.Leaves[i].Sensitive = true
		}
	}
	if e.Container && out.Values() == redact.All {
		for i, leaf := range e.Leaves {
			e.Leaves[i].Sensitive = leaf.Sensitive || f.partOfHiddenText(leaf.Before) || f.partOfHiddenText(leaf.After)
		}
	}
	return &e.Resource
}

func shownPath(file string, out *assess.Builder) prose.Text {
	shown, shows := out.Whole(file)
	if !shows {
		return ""
	}
	return prose.Quote(prose.ClipName(shown))
}

// partOfHiddenText finds the class parameter that a template has put into a file whose content is hidden.
func (f *Fleet) partOfHiddenText(value any) bool {
	const shortest = 6
	return slices.ContainsFunc(diff.Scalars(value), func(part string) bool {
		holdsPart := func(text string) bool { return strings.Contains(text, part) }
		return len(part) >= shortest && slices.ContainsFunc(pie.Keys(f.hiddenTexts), holdsPart)
	})
}

// objectOf reads File[/etc/motd] as the file /etc/motd. A defined type is spelled as a manifest declares it.
func objectOf(address string) drift.Object {
	kind, title, isResource := strings.Cut(address, "[")
	if !isResource || !strings.HasSuffix(title, "]") || kind == "" {
		return drift.Object{}
	}
	kind = strings.ToLower(kind)
	if !strings.Contains(kind, "::") {
		kind = strings.NewReplacer("ssh_", "SSH ", "sshkey", "SSH key", "_", " ").Replace(kind)
	}
	return drift.Object{Kind: kind, Name: strings.TrimSuffix(title, "]")}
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

// addRefreshes leaves out what only ignored changes lead to.
func (f *Fleet) addRefreshes(out *assess.Builder, kept map[string]bool) {
	if !slices.Contains(slices.Collect(maps.Values(kept)), true) {
		return
	}
	isIgnored := func(address string) bool {
		isKept, changes := kept[address]
		return changes && !isKept
	}
	for key, nodes := range f.refreshed {
		causes := f.refreshedBy[key]
		because := slices.DeleteFunc(causes.sorted(), isIgnored)
		// A full list may have been cut, and then there can be causes that are not ignored.
		if len(because) == 0 && len(causes) > 0 && len(causes) < catalog.MostReasons {
			continue
		}
		because = pie.Top(because, catalog.MostReasons)
		out.Refresh(drift.Refresh{Address: key.address, Effect: key.effect, Because: because, Hosts: nodes.sorted()})
	}
}
