package assess

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/text/prose"
)

// This file keeps secrets out of the text that identifies things.

// names masks every address, host and code span that goes into a report, unless the engine spares them.
type names struct {
	redactor *redact.Redactor
	// known holds each name's masked form, since many items and refreshes repeat one.
	known                      map[string]string
	spareAddresses, spareHosts bool
}

// SpareAddresses is for an engine whose addresses are mostly the code's own words, where a mask would
// give the secret away. That engine passes the other parts through Name, in its sentences too.
func (b *Builder) SpareAddresses() { b.names.spareAddresses = true }

// SpareHosts is for an engine whose hosts' names are public, even where a secret holds one.
func (b *Builder) SpareHosts() { b.names.spareHosts = true }

// Saw records an address that was checked apart from the engine, so that none of the engine's wide gaps hides it.
func (b *Builder) Saw(address string) {
	for i, gap := range b.report.NotChecked {
		if gap.Wide {
			b.report.NotChecked[i].Besides = drift.SortedSet(append(gap.Besides, b.names.address(address)))
		}
	}
}

// Name masks the secrets in text that identifies something. Call it before cutting such text short.
func (b *Builder) Name(raw string) string { return b.names.mask(raw) }

// Text scrubs what a tool printed, and bounds its length.
func (b *Builder) Text(raw string) string { return b.names.redactor.Text(raw) }

// MaskSecrets replaces every copy of a known secret, and changes nothing else.
func (b *Builder) MaskSecrets(raw string) string { return b.names.redactor.Secrets.Mask(raw) }

// IsSecret reports whether the text is, or holds a copy of, a known secret.
func (b *Builder) IsSecret(raw string) bool { return b.names.redactor.Secrets.In(raw) }

// Whole returns a short text less this machine's folders, and whether nothing in it would have to be hidden.
func (b *Builder) Whole(raw string) (text string, shows bool) {
	text = b.names.redactor.Secrets.WithoutFolders(raw)
	return text, !b.IsSecret(text) && b.Text(text) == text
}

// Values says how much the repository lets a report show.
func (b *Builder) Values() redact.Mode { return b.names.redactor.Mode }

// Show returns what may be shown of a value, were it an attribute of this name.
func (b *Builder) Show(name string, value any) drift.Change {
	return b.names.redactor.Whole(diff.Leaf{Path: diff.Path{diff.Key(name)}, Kind: drift.Added, After: value}, false)
}

// ShowsWhole reports whether a reader could be shown all of the leaf.
func (b *Builder) ShowsWhole(leaf diff.Leaf) bool {
	return isShownWhole(b.names.redactor.Change(leaf, false), leaf)
}

func (n names) mask(raw string) string {
	masked, known := n.known[raw]
	if !known {
		masked = n.redactor.Name(raw)
		n.known[raw] = masked
	}
	return masked
}

func (n names) address(raw string) string {
	if n.spareAddresses {
		return raw
	}
	return n.mask(raw)
}

func (n names) words(text prose.Text) prose.Text {
	if n.spareAddresses {
		return text
	}
	return prose.MapQuoted(text, n.mask)
}

func (n names) hostList(raw []string) []string {
	if n.spareHosts {
		return slices.Clone(raw)
	}
	return pie.Map(raw, n.mask)
}

func (n names) maskItem(item *drift.Item) {
	item.Address = n.address(item.Address)
	item.PreviousAddress = n.address(item.PreviousAddress)
	item.Object.Name = n.address(item.Object.Name)
	item.Within = n.address(item.Within)
	item.Family = n.address(item.Family)
	item.Workload = n.address(item.Workload)
	item.Detail = n.words(item.Detail)
	item.Hosts = n.hostList(item.Hosts)
}

func (n names) maskNotes(notes []drift.Note) []drift.Note {
	for i := range notes {
		notes[i].Text = n.words(notes[i].Text)
		notes[i].Checklist = n.words(notes[i].Checklist)
		notes[i].Snippet = n.address(notes[i].Snippet)
		notes[i].Command = n.address(notes[i].Command)
	}
	return notes
}

func (n names) maskContext(context drift.Context) drift.Context {
	context.Reproduce = pie.Map(context.Reproduce, n.address)
	context.Namespaces = pie.Map(context.Namespaces, n.address)
	context.Folders = drift.SortedSet(context.Folders)
	return context
}
