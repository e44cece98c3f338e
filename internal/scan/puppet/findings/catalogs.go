package findings

import (
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/scan/puppet/catalog"
	"driftbot/internal/scan/puppet/rules"
	"driftbot/internal/text/prose"
)

// What an item says when it changes nothing on the host by itself.
const (
	containerDetail = "declaration only"
	inertDetail     = "does nothing by itself"
)

// Learn records a catalog's secrets, so that their copies are hidden in every node's values and errors.
func (f *Fleet) Learn(c *catalog.Catalog) {
	secrets := c.Secrets()
	var named redact.Secrets
	for _, r := range c.Resources {
		named.AddData(r.Parameters)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.secrets.AddAll(&named)
	for _, secret := range secrets {
		if text, isText := secret.(string); !isText {
			f.secrets.AddValue(secret)
		} else if !f.hiddenTexts[text] {
			f.hiddenTexts[text] = true
			learnText(&f.secrets, text)
		}
	}
}

// LearnData records the values whose names say that they are secret. keys lead to the data.
func (f *Fleet) LearnData(data any, keys ...string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.secrets.AddData(data, keys...)
}

// LearnMarked records a text that the code has made Sensitive, or has decrypted.
func (f *Fleet) LearnMarked(text string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if wordOrPath.MatchString(text) { // as a part of something, a user's name stays in titles
		f.secrets.AddValue([]any{text})
		return
	}
	learnText(&f.secrets, text)
	f.secrets.AddNamed([]string{"secret"}, text) // which reaches titles even if it is short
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
	f.learnWanted(node, before, after)
	unseen, newlyHidden := catalog.AllowForStorage(before, after)
	figures := catalog.CompareExactly(before, after).Figures
	comparison := catalog.Compare(before, after)

	f.mutex.Lock()
	defer f.mutex.Unlock()
	const notStored = "PuppetDB keeps no Sensitive parameter and stores rich values as text, so a change to those does not show."
	f.missedInside(node, notStored, drift.Without(unseen, newlyHidden)...)
	f.missed(node, notStored, newlyHidden...)
	f.missedInside(node, "Catalogs hold only its address, so an edit to the file does not show. A baseline `ref` compares the files of modules.", comparison.Unserved...)
	f.missed(node, "It differs, but is exported, so it changes only the nodes that collect it.", comparison.Exported...)
	f.missedInside(node, "A change sends it a refresh. What its type does on one, and what that restarts in turn, is unknown.", comparison.Unfollowed...)
	f.partlyCompared[node] = f.partlyCompared[node] || len(unseen)+len(comparison.Exported) > 0
	f.coverCatalogs(node, slices.Concat(before.Resources, after.Resources))
	f.seen[node] = true
	f.figures[figures] = append(f.figures[figures], node)
	for _, r := range after.Resources {
		file := r.Path()
		if file != "" && file != r.Title {
			f.paths[nodeResource{node, r.Ref}] = file
		}
	}
	for _, d := range comparison.Differences {
		f.keep(node, f.entryOfDifference(d))
	}
	for _, refresh := range comparison.Refreshes {
		f.keepRefresh(node, refresh.Resource.Ref, refresh.Effect, refs(refresh.Because))
	}
}

// coverCatalogs takes a node for checked unless nothing in its catalogs manages the host. The mutex is held.
func (f *Fleet) coverCatalogs(node string, resources []*catalog.Resource) {
	resources = slices.DeleteFunc(resources, func(r *catalog.Resource) bool { return r.Container })
	if len(resources) > 0 {
		f.lookedAt[node] = true
	}
	if !slices.ContainsFunc(resources, func(r *catalog.Resource) bool { return catalog.ManagesHost(r.Type) }) {
		f.managesNothing(node, "Its catalog has no resource to compare.", catalogCauses, refs(resources))
	}
}

func refs(resources []*catalog.Resource) []string {
	return pie.Map(resources, func(r *catalog.Resource) string { return r.Ref })
}

func (f *Fleet) entryOfDifference(d catalog.Difference) *entry {
	r := d.Resource
	e := &entry{}
	e.Subject = hazard.Subject{
		Item: drift.Item{Address: r.Ref, PreviousAddress: d.PreviousRef, Action: d.Action, Cause: drift.Code, Detail: detailOf(d)},
		Type: r.Type, Before: d.Before, After: d.After, Covers: append(refs(d.Restarts), refs(d.Fires)...),
	}
	e.Facts = rules.Facts{
		Name: d.Name, Path: d.Path, Acts: d.Acts, OnlyDeclares: d.OnlyDeclares(), Container: r.Container,
		LacksSource: d.LacksSource, Restarts: refs(d.Restarts),
		Unguarded: r.Type == "Exec" && !r.Guarded() && !r.On("refreshonly") && r.Text("schedule") == "",
	}
	if d.Action != drift.Forget { // what left the catalog has its line in another revision
		e.Item.File, e.Item.Line = r.File, r.Line
	}
	if d.PurgedBy != nil {
		e.PurgedBy = d.PurgedBy.Ref
	}
	if d.Successor != nil {
		e.Successor = d.Successor.Ref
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
	case d.Predecessor != nil:
		return "takes the file over from " + prose.Quote(d.Predecessor.Ref)
	case d.Action == drift.Update && !d.Acts, d.OnlyDeclares() && d.Resource.Type == "Concat_fragment":
		return inertDetail
	}
	return ""
}
