package inventory

import (
	"maps"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/attachment"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/provider"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/prose"
)

// This file makes a finding of an object that is in no code, together with its parts.

type description struct {
	*Account
	out     *assess.Builder
	schemas map[*catalog.Kind]provider.Block
	things  attachment.Index
	// addresses keeps apart two objects of one name.
	addresses map[string]*entry
}

func newDescription(a *Account, out *assess.Builder) *description {
	d := &description{Account: a, out: out, schemas: map[*catalog.Kind]provider.Block{}, things: attachment.Index{}, addresses: map[string]*entry{}}
	held := slices.SortedStableFunc(slices.Values(a.holdings.things), func(a, b heldThing) int { return compareHolders(a.holder, b.holder) })
	for _, one := range held {
		if one.isIn(a.Account, "") {
			d.things.Add(one.address, one.thing)
		}
	}
	for _, l := range a.listings {
		if len(l.schema.Attributes) > 0 {
			d.schemas[l.kind] = l.schema
		}
		for _, e := range inNoCodeAmong(l.entries) {
			if attachment.CanBeAttached(l.kind.Type, false) {
				address := d.addressOf(e)
				d.things.Add(address, &attachment.Thing{Address: address, Type: l.kind.Type, Live: e.values, Sensitive: l.schema.Marks(e.values)})
			}
		}
	}
	return d
}

func addressOf(resourceType, name, region string) string {
	return strings.TrimSuffix(resourceType+"."+name+"@"+region, "@")
}

// shows reports whether one of an object's IDs or names may be shown.
func (d *description) shows(text string) bool {
	return d.out.Values() != redact.None && d.out.Name(text) == text
}

func (d *description) addressOf(e *entry) string {
	short := drift.Hash(e.key)[:6]
	name := e.name()
	if !d.shows(name) {
		name = short
	}
	address := addressOf(e.kind.Type, name, e.region)
	if first, isTaken := d.addresses[address]; isTaken && first != e {
		return addressOf(e.kind.Type, name+"/"+short, e.region)
	}
	d.addresses[address] = e
	return address
}

// add reports whether the entry counts as being in no code.
func (d *description) add(e *entry) bool {
	switch {
	case e.standing == tooNew:
		d.out.NotChecked(d.addressOf(e), "It is newer than the states that this run read. The next one looks at it.")
	case e.standing == unreadable:
		d.out.NotChecked(d.addressOf(e), "It could not be read whole.")
	case e.lacksParts && e.standing == inNoCode:
		d.out.NotChecked(d.addressOf(e), "Some of its parts cannot be listed.")
	}
	if e.standing != inNoCode || e.holder != nil && e.holder.standing != inCode { // the holder's finding has such a part
		return e.standing == inNoCode
	}
	found := &rules.Unmanaged{Subject: d.subjectOf(e), IsDefault: fits(e.kind.Default, e.values)}
	for _, part := range append([]*entry{e}, e.parts...) {
		d.judge(found, part)
	}
	if found.IsDefault && len(found.Hazards) == 0 {
		return false
	}
	if !e.isQuiet && !found.IsDefault {
		found.Around, found.IsPart = d.around(e), e.holder != nil
	}
	found.Item.Detail = prose.Join([]prose.Text{d.partWords(e), d.pointerWords(e)}, "; ")
	found.Import = d.importCode(e)
	found.Delete = d.deleteCommands(e)
	d.out.Add(found)
	return true
}

// subjectOf has no differences, since nothing says what the object should be.
func (d *description) subjectOf(e *entry) hazard.Subject {
	s := hazard.Subject{
		Item:     drift.Item{Address: d.addressOf(e), Action: drift.Update, Cause: drift.Outside, Within: drift.Unmanaged},
		Observed: true, Type: e.kind.Type, Before: provider.Values{}, After: e.values, Sensitive: d.schemas[e.kind].Marks(e.values),
		HoldsSecrets: rules.HoldsSecrets(e.kind.Type),
	}
	plan.Identify(d.out, &s, d.Account.Account)
	if e.region != "" && d.shows(e.region) {
		s.Item.Object.Region = e.region
	}
	if isNamed := e.kind.Name != "" || e.holder != nil || s.Item.Object.Name == ""; isNamed && d.shows(e.name()) {
		s.Item.Object.Name = e.name()
		s.KnownAs = ""
	}
	return s
}

// judge adds what the rules say of the object or one of its parts, as if each setting had just been made outside.
func (d *description) judge(found *rules.Unmanaged, e *entry) {
	if e.kind.When == nil || fits(e.kind.When, e.values) {
		found.Concerns = append(found.Concerns, e.kind.Is)
	}
	part := &rules.Found{Resource: rules.Resource{Subject: d.subjectOf(e), Account: d.Account.Account, Stack: d.things}}
	settings := d.settingsOf(e)
	whole := merged(e.values, settings)
	for _, name := range e.kind.Unjudged {
		delete(settings, name)
		delete(whole, name)
	}
	part.After = whole
	part.Item.Address = found.Item.Address
	part.Leaves = diff.Compare(diff.Input{Before: part.Before, After: settings, Sensitive: part.Sensitive})
	for at := range part.Leaves {
		part.Leaves[at].Cause = drift.Outside
	}
	judged := d.out.Judge(part)
	found.Hazards = append(found.Hazards, judged.Notes...)
	found.Covers = slices.Concat(found.Covers, []string{d.addressOf(e)}, part.Deciding())
}

// settingsOf returns the attributes that code could set, each in the shape that its schema has.
func (d *description) settingsOf(e *entry) provider.Values {
	schema := d.schemas[e.kind]
	settings := provider.Values{}
	for _, attribute := range schema.Attributes {
		value := e.values[attribute.Name]
		if _, isText := value.(string); isText && attribute.IsList {
			value = []any{value}
		}
		if (attribute.IsRequired || attribute.IsOptional) && !diff.IsEmpty(value) {
			settings[attribute.Name] = value
		}
	}
	for name := range schema.Blocks {
		if !diff.IsEmpty(e.values[name]) {
			settings[name] = e.values[name]
		}
	}
	return settings
}

// around names the managed resource that the object is a part of, or runs in. It is "" if there is none.
func (d *description) around(e *entry) prose.Text {
	if e.holder != nil {
		return holderWords(e.holder.claim.holder)
	}
	for _, one := range append([]*entry{e}, e.parts...) {
		for _, path := range slices.Sorted(maps.Keys(one.kind.Inside)) {
			for _, key := range textsAt(one.values, path) {
				if found := d.holderOf(one.kind.Inside[path], key, e.region); found != nil {
					return holderWords(found)
				}
			}
		}
	}
	return ""
}

// holderOf returns the managed resource of this type and key, or nil.
func (d *description) holderOf(resourceType, key, region string) *holder {
	if resourceType == "*" {
		return pie.First(slices.SortedFunc(slices.Values(d.holdings.places[key]), compareHolders))
	}
	if claim := d.holdings.claimOn(d.cloud.KindOf(resourceType), key, d.Account.Account, region); claim != nil {
		return claim.holder
	}
	return nil
}

func holderWords(h *holder) prose.Text { return prose.Name(h.address) + " of " + prose.Name(h.target) }

func (d *description) partWords(e *entry) prose.Text {
	var words []prose.Text
	byKind := pie.GroupBy(e.parts, func(part *entry) *catalog.Kind { return part.kind })
	for _, kind := range d.cloud.Kinds {
		if parts := byKind[kind]; len(parts) > 0 {
			words = append(words, prose.Count(len(parts), prose.Text(d.subjectOf(parts[0]).Item.Object.Kind)))
		}
	}
	if len(words) == 0 {
		return ""
	}
	return "it has " + prose.JoinAnd(words)
}

// pointerWords names a managed resource that has the object's ID among its values.
func (d *description) pointerWords(e *entry) prose.Text {
	if e.holder != nil {
		return ""
	}
	var pointing []*holder
	for _, id := range drift.SortedSet([]string{e.key, textAt(e.values, d.cloud.PlaceAttribute)}) {
		pointing = append(pointing, pie.Filter(d.holdings.pointers[id], func(h *holder) bool { return h.isIn(d.Account.Account, "") })...)
	}
	if len(pointing) == 0 {
		return ""
	}
	return holderWords(slices.MinFunc(pointing, compareHolders)) + " points at it"
}
