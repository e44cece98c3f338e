package drift

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/glob"
	"driftbot/internal/text/prose"
)

// Action is what applying would do to a resource.
type Action string

// The actions.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Move    Action = "move"
	Import  Action = "import"
	Forget  Action = "forget"
	Output  Action = "output"
	Check   Action = "check" // something is wrong that applying will not put right
)

// Actions lists every action, the most destructive first.
var Actions = []Action{Delete, Replace, Check, Create, Update, Forget, Import, Move, Output}

// Cause says why a resource differs.
type Cause string

// The causes. An engine claims only what its evidence shows.
const (
	Outside   Cause = "outside"
	Code      Cause = "code"
	Both      Cause = "both"
	State     Cause = "state"
	Perpetual Cause = "perpetual"
	Unknown   Cause = "unknown"
)

// FromOutside reports whether someone or something changed the real resource.
func (c Cause) FromOutside() bool { return c == Outside || c == Both }

// Risk grades what applying could break.
type Risk string

// The risks.
const (
	Low      Risk = "low"
	Medium   Risk = "medium"
	High     Risk = "high"
	Critical Risk = "critical"
)

// Risks lists every risk, the lowest first.
var Risks = []Risk{Low, Medium, High, Critical}

// Rank orders risks: 1 for Low to 4 for Critical, and 0 for none.
func (r Risk) Rank() int { return slices.Index(Risks, r) + 1 }

// MaxRisk returns the higher of two risks.
func MaxRisk(a, b Risk) Risk {
	if b.Rank() > a.Rank() {
		return b
	}
	return a
}

// Item is one resource that differs.
type Item struct {
	Address string   `json:"address"`
	Action  Action   `json:"action"`
	Cause   Cause    `json:"cause"`
	Risk    Risk     `json:"risk"`
	Notes   []Note   `json:"notes,omitempty"`
	Changes []Change `json:"changes,omitempty"`

	Object    Object    `json:"object,omitzero"`
	ChangedBy ChangedBy `json:"changed_by,omitzero"`
	Source    Source    `json:"source,omitzero"`

	// Family is shared by the instances of one declaration, as in aws_instance.web[*].
	Family          string `json:"family,omitempty"`
	PreviousAddress string `json:"previous_address,omitempty"`
	CreatesFirst    bool   `json:"create_before_destroy,omitempty"`
	Imported        bool   `json:"imported,omitempty"` // imported as well as changed
	// Indirect marks a class or a defined type, which changes a host only through other items.
	Indirect bool `json:"indirect,omitempty"`
	// Probe marks the failure of a configured check, which saved output cannot run.
	Probe bool `json:"probe,omitempty"`
	// Within names the resource or the search in which an observed item was found. A gap of that name hides the item.
	Within string `json:"within,omitempty"`
	// Undone means that applying undoes an observed change after all, by upgrading the release that it is in.
	Undone bool `json:"undone_by_apply,omitempty"`
	// OpensIssue marks an observed change that a rule has made a finding.
	OpensIssue bool       `json:"opens_issue,omitempty"`
	Detail     prose.Text `json:"detail,omitempty"`   // what the changes alone do not say
	Workload   string     `json:"workload,omitempty"` // what should be healthy after applying
	File       string     `json:"file,omitempty"`     // relative to the repository's root
	Line       int        `json:"line,omitempty"`
	// Hosts are the nodes or hosts that have this change. They are no part of its identity.
	Hosts []string `json:"hosts,omitempty"`
	// Digest tells apart changes that read the same, by what is safe to know: all the settings
	// of a new resource that could be shown, the lines that a hidden edit touches, a task's file, and what it restarts.
	Digest string `json:"digest,omitempty"`
	// HidesValues means that something which decides the change is not shown. Keyed then tells that apart, if there was a key.
	HidesValues bool  `json:"hides_values,omitempty"`
	Keyed       Keyed `json:"keyed,omitempty"`
	// Withheld, if set, says which of its values the tool did not give, so that no key tells them apart.
	Withheld Withheld `json:"withheld,omitempty"`
	// Unchecked is set only in an issue's marker: the last scan did not look at the item, or at these of its hosts.
	Unchecked   bool     `json:"unchecked,omitempty"`
	UncheckedOn []string `json:"unchecked_on,omitempty"`

	// Boxes is set only in an issue's marker: the item was ticked before an upgrade, and keeps the boxes that it had.
	Boxes []Box `json:"boxes,omitzero"`
	// These are set only in an issue's marker. When that was written, all the item's questions were answered, or only some of them.
	Ticked bool `json:"ticked,omitempty"`
	Split  bool `json:"split,omitempty"`

	// Abridged is set only in an issue's marker, where Changes had to be shortened.
	Abridged *Abridged `json:"abridged,omitempty"`
}

// Box is a question that an issue asks about an item.
type Box struct {
	Key       string     `json:"key,omitempty"`
	Rule      string     `json:"rule"`
	Checklist prose.Text `json:"checklist"`
}

// Object is the real thing that an item's address stands for.
type Object struct {
	// Kind is what people call such a thing in the middle of a sentence, as in "bucket" or "DNS record".
	Kind string `json:"kind,omitempty"`
	// Name is what its provider's console calls it: a name, or else an ID.
	Name string `json:"name,omitempty"`
	// Account is also a project or a subscription.
	Account string `json:"account,omitempty"`
	Region  string `json:"region,omitempty"`
	// History is the web page that says who changed it.
	History string `json:"history,omitempty"`
}

// Source is where in the user's own code an item's wanted values are set, and who set them. It is no part of the item's identity.
type Source struct {
	// Setting names the local, variable or module input that all the changed values come from, as in local.tags.
	Setting string `json:"setting,omitempty"`
	// File and Line are where that, or else the changed attribute, is written.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// The rest is set only for a change that comes from code. At is when it reached the branch.
	Commit string    `json:"commit,omitempty"`
	Author string    `json:"author,omitempty"`
	At     time.Time `json:"at,omitzero"`
	Pull   int       `json:"pull_request,omitempty"`
}

// When says whether the harm that a note names exists already.
type When string

// The two questions about an item. A note with neither is about applying.
const (
	Now     When = "now"
	OnApply When = "apply"
)

// Note is what a safety rule says about an item.
type Note struct {
	Rule string     `json:"rule"`
	Text prose.Text `json:"text"`
	Risk Risk       `json:"risk,omitempty"`
	When When       `json:"when,omitempty"`
	// Label is the note in a few words, for a row.
	Label prose.Text `json:"label,omitempty"`
	// In Checklist, {address} stands for the item, or for its group.
	Checklist prose.Text `json:"checklist,omitempty"`
	// Implied means that another note of the item says this and more.
	Implied bool `json:"implied,omitempty"`
	// Fails means that applying will fail on the item.
	Fails bool `json:"fails,omitempty"`
	// Own means that the rule is the repository's.
	Own bool `json:"own,omitempty"`
	// Snippet is code that would resolve the note.
	Snippet string `json:"snippet,omitempty"`
	// Command is shell lines that would resolve it in another way, for a person to run.
	Command string `json:"command,omitempty"`
}

// ChangeKind says how an attribute differs.
type ChangeKind string

// The kinds of change.
const (
	Modified    ChangeKind = "modified"
	Added       ChangeKind = "added"
	Removed     ChangeKind = "removed"
	Computed    ChangeKind = "unknown" // the new value is known only after applying
	Reordered   ChangeKind = "reordered"
	Reformatted ChangeKind = "reformatted" // the same document, written another way
)

// Change is one attribute that differs. Before and After are empty when the value may not be shown.
type Change struct {
	Path              string     `json:"path"`
	Kind              ChangeKind `json:"kind,omitempty"`
	Before            string     `json:"before,omitempty"`
	After             string     `json:"after,omitempty"`
	Diff              string     `json:"diff,omitempty"`    // unified, for text of several lines
	Lines             string     `json:"lines,omitempty"`   // which lines of a hidden text differ, as in "+3 -1 lines, from line 12"
	Partial           bool       `json:"partial,omitempty"` // Before, After and Diff have only the harmless parts of the values
	Sensitive         bool       `json:"sensitive,omitempty"`
	Cause             Cause      `json:"cause,omitempty"`
	ForcesReplacement bool       `json:"forces_replacement,omitempty"`
	// Keyed is set on what an update does not show.
	Keyed Keyed `json:"keyed,omitempty"`
	// Entry is the rule of a list that the attribute belongs to. It is no part of the change's identity.
	Entry Entry `json:"entry,omitzero"`
}

// An Entry is one rule of a list, such as a firewall rule, a route or a policy's statement.
type Entry struct {
	Path string     `json:"path"`
	Kind ChangeKind `json:"kind"`
	// Text has the settings that may be shown: all of them when it comes or goes, and else those that stay.
	Text string `json:"text"`
}

// Name is what people know the item by.
func (i Item) Name() string { return cmp.Or(i.Object.Name, i.Address) }

// ID identifies the item across scans, whatever its change is.
func (i Item) ID() string { return Hash(i.kind(), i.Address) }

// kind keeps an observed change apart from a planned one to the same resource.
func (i Item) kind() string {
	if i.OpensIssue {
		return "observed"
	}
	return string(i.Action)
}

// Fingerprint identifies the item together with its change. It covers only
// what the report shows. Keyed covers the rest.
func (i Item) Fingerprint() string { return Hash(i.Address, i.PreviousAddress, i.changeHash()) }

func (i Item) changeHash() string {
	if i.Abridged != nil {
		return i.Abridged.Hash
	}
	parts := make([]string, 0, 1+5*len(i.Changes))
	parts = append(parts, i.kind())
	for _, c := range i.Changes {
		parts = append(parts, c.Path, string(c.Kind), c.Before, c.After, c.Diff)
	}
	return Hash(parts...)
}

// IsIncidental reports whether the item only holds others, and is no risk of its own.
func (i Item) IsIncidental() bool { return i.Indirect && i.Risk == Low }

// IsNamedBy reports whether an address, a glob or a family's name means the item.
func (i Item) IsNamedBy(pattern string) bool {
	return pattern == i.Family || glob.MatchAddress(pattern, i.Address)
}

// IsApplied reports whether applying acts on the item.
func (i Item) IsApplied() bool { return i.Action != Check && !i.OpensIssue }

// Destroys reports whether applying deletes the real thing, for good or to replace it.
func (i Item) Destroys() bool { return i.Action == Delete || i.Action == Replace }

// IsTouched reports whether applying changes the real thing: by acting on the item, or by upgrading the release that it is in.
func (i Item) IsTouched() bool { return i.IsApplied() || i.Undone }

// HasRule reports whether the rule fired on the item.
func (i Item) HasRule(rule string) bool {
	return slices.ContainsFunc(i.Notes, func(n Note) bool { return n.Rule == rule })
}

// Addresses lists the items' addresses.
func Addresses(items []Item) []string {
	return pie.Map(items, func(item Item) string { return item.Address })
}

// HighestRisk returns the highest risk among the items, or none when there are none.
func HighestRisk(items []Item) Risk {
	var risk Risk
	for _, item := range items {
		risk = MaxRisk(risk, item.Risk)
	}
	return risk
}

// SortItems orders items by risk, then with the indirect ones last, then by action, then address, whatever order they came in.
func SortItems(items []Item) {
	slices.SortFunc(items, func(a, b Item) int {
		order := cmp.Or(
			b.Risk.Rank()-a.Risk.Rank(),
			rankOf(a.Indirect)-rankOf(b.Indirect),
			slices.Index(Actions, a.Action)-slices.Index(Actions, b.Action),
			cmp.Compare(a.Address, b.Address))
		if order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Fingerprint(), b.Fingerprint()), cmp.Compare(a.Keyed, b.Keyed))
	})
}

func rankOf(flag bool) int {
	if flag {
		return 1
	}
	return 0
}

// Hash returns a 48-bit digest of the parts. Issues store these, so it must never change.
func Hash(parts ...string) string {
	text := make([]byte, 0, 1024) // on the stack: a report hashes each item several times
	for _, part := range parts {
		text = append(append(strconv.AppendInt(text, int64(len(part)), 10), ':'), part...)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:6])
}
