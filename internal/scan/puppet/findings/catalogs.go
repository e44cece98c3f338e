package findings

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/prose"
	"driftbot/internal/scan/puppet/rules"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/redact"
	"driftbot/internal/safety"
	"driftbot/internal/scan/puppet/catalog"
)

// What an item says when it changes nothing on the host by itself.
const (
	containerDetail = "declaration only"
	inertDetail     = "does nothing by itself"
)

// Learn records a catalog's secrets, so that their copies are hidden in every node's values and errors.
func (f *Fleet) Learn(c *catalog.Catalog) {
	secrets := c.Secrets()
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, secret := range secrets {
		if text, isText := secret.(string); !isText {
			f.secrets.AddValue(secret)
		} else if !f.hiddenTexts[text] {
			f.hiddenTexts[text] = true
			learnText(&f.secrets, text)
		}
	}
}

var wordOrPath = regexp.MustCompile(`^([a-z][a-z._-]*|/[\w./-]*)$`)

// learnText leaves out the plain words and paths of a hidden configuration
// file. Taken for secrets, "kubernetes" and "/etc/app" would be masked in every title.
func learnText(secrets *redact.Secrets, text string) {
	document, isDocument := diff.Document(text)
	if !isDocument {
		secrets.Add(text)
		return
	}
	secrets.AddExactly(strings.TrimSpace(text))
	diff.Walk(document, func(at diff.Path, scalar any) {
		if !wordOrPath.MatchString(diff.Text(scalar)) || at.Has("key", "value", "data") || slices.ContainsFunc(at.Names(), redact.SecretName) {
			secrets.AddValue(scalar)
		}
	})
}

// Compared records how a node's catalog differs from its baseline. It may change both catalogs.
func (f *Fleet) Compared(node string, before, after *catalog.Catalog) {
	f.Learn(before)
	f.Learn(after)
	unseen := catalog.AllowForStorage(before, after)
	figures := catalog.CompareExactly(before, after).Figures
	comparison := catalog.Compare(before, after)
	f.NotChecked("PuppetDB keeps no Sensitive parameter and stores rich values as text, so a change to those does not show.", unseen...)
	f.NotChecked("Catalogs hold only its address, so an edit to the file does not show. A baseline `ref` compares the files of modules.", comparison.Unserved...)
	f.NotChecked("It differs, but is exported, so it changes only the nodes that collect it.", comparison.Exported...)

	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.seen[node] = true
	f.figures[figures] = append(f.figures[figures], node)
	for _, d := range comparison.Differences {
		f.keep(node, f.entryOfDifference(d))
	}
	for _, refresh := range comparison.Refreshes {
		f.keepRefresh(node, refresh.Resource.Ref, refresh.Effect, refs(refresh.Because))
	}
}

func refs(resources []*catalog.Resource) []string {
	var all []string
	for _, r := range resources {
		all = append(all, r.Ref)
	}
	return all
}

func (f *Fleet) entryOfDifference(d catalog.Difference) *entry {
	r := d.Resource
	e := &entry{}
	e.Subject = safety.Subject{
		Item: drift.Item{Address: r.Ref, PreviousAddress: d.PreviousRef, Action: d.Action, Cause: drift.Code, Detail: detailOf(d)},
		Type: r.Type, Before: d.Before, After: d.After,
	}
	e.Facts = rules.Facts{
		Name: d.Name, Acts: d.Acts, Container: r.Container, LacksSource: d.LacksSource, Restarts: refs(d.Restarts),
		Unguarded: r.Type == "Exec" && !r.Guarded() && !r.On("refreshonly") && r.Text("schedule") == "",
	}
	if d.Action != drift.Forget { // what left the catalog has its line in another revision
		e.Item.File, e.Item.Line = r.File, r.Line
	}
	if d.PurgedBy != nil {
		e.PurgedBy = d.PurgedBy.Ref
	}
	for _, fired := range d.Fires {
		e.Reboots = e.Reboots || fired.Type == "Reboot"
		if fired.Type == "Exec" {
			e.Commands = append(e.Commands, fired.Name())
		}
	}
	switch {
	case d.Action == drift.Update:
		// Where a whole text may not be shown, the harmless keys inside it still can be.
		e.Leaves = d.Leaves(f.values == redact.Safe)
	case d.Action != drift.Forget && !r.Container: // a new container's parameters show in the resources that it holds
		e.Leaves = slices.DeleteFunc(d.Leaves(false), func(leaf diff.Leaf) bool { return !tellsOfNew(d.Action, leaf) })
	}
	return e
}

// tellsOfNew leaves out what every new resource has, and what no longer matters for a removed one.
func tellsOfNew(action drift.Action, leaf diff.Leaf) bool {
	name := leaf.Path[0].Key
	if action == drift.Delete {
		return slices.Contains([]string{"ensure", "force", "managehome", "path", "name"}, name)
	}
	return !slices.Contains([]string{"before", "require", "notify", "subscribe", "backup", "show_diff"}, name)
}

func detailOf(d catalog.Difference) prose.Text {
	switch {
	case d.Resource.Container:
		return containerDetail
	case d.Action == drift.Update && !d.Acts:
		return inertDetail
	}
	return ""
}
