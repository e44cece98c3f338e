package inventory

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/hazard/catalog"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/provider"
)

// This file searches one region. It lists IDs first, and reads only the objects that no state holds.

// mostRead bounds the objects of one type that are read whole in a region.
const mostRead = 2000

type search struct {
	*Account
	order   engine.SearchOrder
	region  string
	session *session
}

// A listing is all of one kind in one region.
type listing struct {
	kind    *catalog.Kind
	region  string
	entries []*entry
	// err is why it may not be all.
	err error
	// lacksTags means that reading them is denied.
	lacksTags bool
	// mayLackReported means that it cannot end a finding, though it has no error.
	mayLackReported bool
	schema          provider.Block
}

// run adds the region's listings to the account. Only one region is asked for what is global.
func (s *search) run(ctx context.Context, withGlobal bool) {
	var all []*listing
	var workers sync.WaitGroup
	for _, kind := range s.cloud.Kinds {
		if kind.PartOf.Type != "" || kind.Global && !withGlobal {
			continue
		}
		holders := s.newListing(kind)
		parts := pie.Map(pie.Filter(s.cloud.Kinds, func(part *catalog.Kind) bool { return part.PartOf.Type == kind.Type }), s.newListing)
		all = append(append(all, holders), parts...)
		workers.Go(func() {
			s.listHolders(ctx, holders)
			for _, part := range parts {
				s.listParts(ctx, part, holders)
			}
		})
	}
	workers.Wait()
	for _, l := range all {
		if s.session.provider != nil && len(l.entries) > 0 {
			l.schema = s.session.provider.Resource(l.kind.Type)
		}
	}
	s.listings = append(s.listings, all...)
}

func (s *search) newListing(kind *catalog.Kind) *listing {
	if kind.Global {
		return &listing{kind: kind}
	}
	return &listing{kind: kind, region: s.region}
}

// take adds each object once, and holds it against the states.
func (s *search) take(l *listing, found []provider.Values) {
	isTaken := map[string]bool{}
	for _, earlier := range s.listings {
		if earlier.kind == l.kind && l.kind.Shared {
			pie.Each(earlier.entries, func(e *entry) { isTaken[e.key] = true })
		}
	}
	for _, values := range found {
		e := &entry{kind: l.kind, region: l.region, key: keysOf(values, l.kind.Key)[0], values: values}
		if isTaken[e.key] {
			continue
		}
		isTaken[e.key] = true
		if e.claim = s.holdings.claimOn(l.kind, e.key, s.Account.Account, l.region); e.claim != nil {
			e.standing = inCode
		} else {
			s.place(e, nil)
		}
		l.entries = append(l.entries, e)
	}
	slices.SortFunc(l.entries, func(a, b *entry) int { return cmp.Compare(a.key, b.key) })
}

func (s *search) listHolders(ctx context.Context, l *listing) {
	found, err := s.entriesFrom(ctx, l.kind, "")
	l.err = err
	for key := range s.holdings.claims[l.kind.Type] {
		if l.kind.Hidden && s.holdings.claimOn(l.kind, key, s.Account.Account, l.region) != nil {
			found = append(found, provider.Values{l.kind.Key[0]: key})
		}
	}
	s.take(l, found)
	if err := s.setAsideMade(ctx, l); err != nil { // any of them might be a service's own
		l.err = err
		l.entries = slices.DeleteFunc(l.entries, func(e *entry) bool { return e.standing == inNoCode })
	}
	s.read(ctx, l)
	if l.kind.OmitsDenied {
		s.askForReported(ctx, l)
	}
}

// askForReported reads each reported object that the list lacks, so that only one which is gone ends.
func (s *search) askForReported(ctx context.Context, l *listing) {
	l.mayLackReported = !s.order.KnowsIssue
	for _, address := range s.order.Reported {
		key := strings.TrimSuffix(strings.TrimPrefix(address, l.kind.Type+"."), "@"+l.region)
		isListed := slices.ContainsFunc(l.entries, func(e *entry) bool { return e.key == key })
		if isListed || addressOf(l.kind.Type, key, l.region) != address {
			continue
		}
		e := &entry{kind: l.kind, region: l.region, key: key, values: provider.Values{l.kind.Key[0]: key}, standing: unreadable}
		if isGone := s.readOne(ctx, e) == nil && e.standing == unreadable; !isGone {
			l.entries = append(l.entries, e)
		}
	}
}

// setAsideMade asks for what shows that a service made an object, while there is one to ask about.
func (s *search) setAsideMade(ctx context.Context, l *listing) error {
	for _, path := range slices.Sorted(maps.Keys(l.kind.MadeIn)) {
		if len(inNoCodeAmong(l.entries)) == 0 {
			break
		}
		answers, err := s.answers(ctx, l.kind, l.kind.MadeIn[path], "")
		if err != nil {
			return err
		}
		isMade := map[string]bool{}
		pie.Each(idsIn(answers, l.kind.MadeIn[path]), func(id string) { isMade[id] = true })
		for _, e := range inNoCodeAmong(l.entries) {
			if isMade[textAt(e.values, path)] {
				e.standing = someoneElses
			}
		}
	}
	if l.kind.Tagged == "" || len(inNoCodeAmong(l.entries)) == 0 {
		return nil
	}
	all, err := s.tagsOf(ctx, l.kind)
	l.lacksTags = s.isLasting(err)
	if err != nil && !l.lacksTags {
		return err
	}
	for _, e := range inNoCodeAmong(l.entries) {
		s.place(e, e.tagsAmong(all))
	}
	return nil
}

// isLasting reports whether every run will get the error. To go on without what it withholds then makes no finding flap.
func (s *search) isLasting(err error) bool {
	return errors.Is(err, errElsewhere) || errors.Is(err, provider.ErrUnsupported) || err != nil && s.cloud.Denied.MatchString(err.Error())
}

// read gets the whole of each object that has to be judged.
func (s *search) read(ctx context.Context, l *listing) {
	if !l.kind.Judged {
		return
	}
	var workers sync.WaitGroup
	wanted := inNoCodeAmong(l.entries)
	problems := make([]error, len(wanted))
	for at, e := range wanted {
		e.standing = unreadable
		if at >= mostRead {
			problems[at] = provider.ErrCutShort
			continue
		}
		workers.Go(func() { problems[at] = s.readOne(ctx, e) })
	}
	workers.Wait()
	l.err = cmp.Or(l.err, cmp.Or(problems...))
}

func (s *search) readOne(ctx context.Context, e *entry) error {
	var object provider.Values
	err := s.session.ask(ctx, e.kind.Service, func(ctx context.Context, p *provider.Provider) (err error) {
		read := p.Read
		if e.kind.SkipsImport {
			read = p.ReadStored
		}
		object, err = read(ctx, e.kind.Type, e.importID())
		return err
	})
	if err != nil || object == nil { // the next list will not have one that has just gone
		return err
	}
	e.values = merged(e.values, object)
	e.values = s.holdings.withoutDeclaredRules(e)
	e.standing = inNoCode
	s.place(e, nil)
	return nil
}

// listParts gives each part that is in no code to its holder. That of someone else's holder is theirs too.
func (s *search) listParts(ctx context.Context, l, holders *listing) {
	isWanted := func(h *entry) bool {
		return h.standing == inCode && !h.claim.isWhole || h.standing == inNoCode && !l.kind.PartOf.OnlyManaged
	}
	wanted := pie.Filter(holders.entries, isWanted)
	found, err := s.partsOf(ctx, l.kind, wanted)
	s.take(l, found)
	byKey := map[string]*entry{}
	pie.Each(wanted, func(h *entry) { byKey[h.key] = h })
	isControlled := map[*entry]bool{}
	for _, part := range l.entries {
		part.holder = byKey[textAt(part.values, l.kind.PartOf.Attribute)]
		isControlled[part.holder] = isControlled[part.holder] || fits(l.kind.Controlled, part.values)
	}
	l.entries = slices.DeleteFunc(l.entries, func(part *entry) bool { return part.holder == nil })
	s.read(ctx, l)
	err = cmp.Or(err, l.err)
	l.err = cmp.Or(err, holders.err)
	for _, part := range inNoCodeAmong(l.entries) {
		part.isQuiet = isControlled[part.holder]
		part.holder.parts = append(part.holder.parts, part)
	}
	for _, h := range inNoCodeAmong(wanted) {
		h.lacksParts = h.lacksParts || err != nil
		if err != nil && !s.isLasting(err) {
			h.standing = unreadable
		}
	}
}

func (s *search) partsOf(ctx context.Context, kind *catalog.Kind, holders []*entry) ([]provider.Values, error) {
	switch {
	case len(holders) == 0:
		return nil, nil
	case !kind.From.IsPerHolder():
		return s.entriesFrom(ctx, kind, "")
	}
	found := make([][]provider.Values, len(holders))
	problems := make([]error, len(holders))
	var workers sync.WaitGroup
	for at, holder := range holders {
		workers.Go(func() {
			found[at], problems[at] = s.entriesFrom(ctx, kind, holder.key)
			if problems[at] != nil && s.cloud.Absent.MatchString(problems[at].Error()) {
				problems[at] = nil
			}
			for _, values := range found[at] { // a provider may spell it another way
				values[kind.PartOf.Attribute] = holder.key
			}
		})
	}
	workers.Wait()
	return pie.Flat(found), cmp.Or(problems...)
}
