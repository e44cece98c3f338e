package assess

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
)

// This file fingerprints what an item does not show. The hash is keyed, since a plain one would give a weak secret away.

// A signer makes the keyed hashes of one target. The zero signer has no key.
type signer struct{ key, name, target string }

func newSigner(key, target string) signer {
	if key == "" {
		return signer{}
	}
	const nameLength = 6
	s := signer{key: key}
	s.name = s.hash()[:nameLength]
	s.target = target
	return s
}

func (s signer) hash(parts ...string) string {
	mac := hmac.New(sha256.New, []byte(s.key))
	_, _ = fmt.Fprintf(mac, "%q %q", s.target, parts) // a hash takes any write
	return hex.EncodeToString(mac.Sum(nil)[:6])
}

// UseKey has the hidden values of this target fingerprinted with a secret of its own, in place of the operator's key.
func (b *Builder) UseKey(key string) { b.signer = newSigner(key, b.report.Target) }

// sign gives the item what tells its hidden values from others. Its changes must still be one for each leaf.
// It signs every leaf that is not vouched for, shown or not, so that a driftbot which knows more words makes the same hashes.
func (b *Builder) sign(item *drift.Item, s *hazard.Subject, vouched []bool) {
	if !item.OpensIssue && s.Observed {
		return
	}
	item.Withheld = b.withheld(s)
	anywhere := b.names.redactor.Secrets.WithoutFolders // the code is the same in another clone
	if b.Context.FollowsFolder {                        // the engine has taken its own folder out, and any that is left is the state's
		anywhere = func(text string) string { return text }
	}
	parts := pie.Map(s.Unseen, anywhere)
	slices.Sort(parts)
	item.HidesValues = len(parts) > 0
	for at, leaf := range s.Leaves {
		change := &item.Changes[at]
		wanted, isWithheld := s.Withheld[leaf.Path.String()]
		if !isWithheld && vouched[at] {
			continue
		}
		item.HidesValues = item.HidesValues || isWithheld || !isShownWhole(*change, leaf)
		if b.signer.key == "" {
			continue
		}
		if isWithheld && wanted == "" { // all such values read the same, so a hash would vouch for any other
			continue
		}
		after := cmp.Or(wanted, anywhere(diff.Plain(leaf.After)))
		if s.FromClock != nil && !strings.Contains(after, "\n") && s.FromClock(leaf) {
			after = ""
		}
		hash := b.signer.hash(item.Address, leaf.Path.String(), diff.Plain(leaf.Before), after)
		parts = append(parts, hash)
		if item.Action == drift.Update { // only there can one attribute be ignored
			change.Keyed = drift.NewKeyed(b.signer.name, hash)
		}
	}
	switch {
	case b.signer.key == "", item.Withheld != "" && len(parts) == 0:
	case len(parts) > 0, s.Identity != "":
		item.Keyed = drift.NewKeyed(b.signer.name, b.signer.hash(append(parts, item.Address, s.Identity)...))
	default: // so that a hidden value which comes later is a difference
		item.Keyed = drift.NewKeyed(b.signer.name, "none")
	}
}

// withheld says which of the values that the tool keeps back no hash stands for.
func (b *Builder) withheld(s *hazard.Subject) drift.Withheld {
	switch {
	case len(s.Withheld) == 0:
		return ""
	case b.signer.key == "", slices.Contains(pie.Values(s.Withheld), ""):
		return drift.WithheldAll
	}
	return drift.WithheldLive
}

// isShownWhole reports whether a reader of the change knows all that its leaf holds.
func isShownWhole(change drift.Change, leaf diff.Leaf) bool {
	const cut = "…"
	text := change.Path + change.Before + change.After + change.Diff
	switch {
	case change.Partial, strings.Contains(text, cut), redact.IsMasked(text):
		return false
	case change.Diff != "", change.Kind == drift.Reformatted:
		return true
	}
	return (change.Before != "" || diff.IsEmpty(leaf.Before)) && (change.After != "" || diff.IsEmpty(leaf.After))
}

// hostValues collects the keyed hashes of one change on several hosts: the item's first, and then each attribute's.
type hostValues [][]string

func (v *hostValues) add(item drift.Item) {
	if *v == nil {
		*v = make(hostValues, 1+len(item.Changes))
	}
	(*v)[0] = append((*v)[0], item.Keyed.Hashes()...)
	for at, change := range item.Changes[:min(len(item.Changes), len(*v)-1)] {
		(*v)[1+at] = append((*v)[1+at], change.Keyed.Hashes()...)
	}
}

func (v hostValues) into(item *drift.Item, key string) {
	joined := func(hashes []string) drift.Keyed {
		if len(hashes) == 0 {
			return ""
		}
		return drift.NewKeyed(key, hashes...)
	}
	item.Keyed = joined(v[0])
	for at := range item.Changes {
		item.Changes[at].Keyed = joined(v[1+at])
	}
}
