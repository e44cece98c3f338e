package inventory

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/scan/terraform/provider"
)

// This file gets entries from where the catalog says that they are.

// mostListed bounds a list, and with that the memory that a search takes.
const mostListed = 50_000

// answers returns what a source gives, for a holder if it is asked for each. With an error it may still have some.
func (s *search) answers(ctx context.Context, kind *catalog.Kind, from catalog.Source, holder string) (found []provider.Values, err error) {
	arguments := provider.Values{}
	maps.Copy(arguments, from.Arguments)
	if from.Holder != "" {
		arguments[from.Holder] = holder
	}
	err = s.session.ask(ctx, cmp.Or(from.Service, kind.Service), func(ctx context.Context, p *provider.Provider) (err error) {
		var one provider.Values
		switch {
		case from.Data != "":
			one, err = p.ReadData(ctx, from.Data, arguments)
		case from.Read != "":
			one, err = p.Read(ctx, from.Read, holder)
		default:
			query := provider.Query{Type: cmp.Or(from.List, kind.Type), Arguments: arguments, WithObjects: from.Objects, Limit: mostListed}
			listed, err := p.List(ctx, query)
			found = pie.Map(listed, func(entry provider.Listed) provider.Values { return merged(entry.Identity, entry.Object) })
			return err
		}
		if one != nil {
			found = []provider.Values{one}
		}
		return err
	})
	return found, err
}

// entriesFrom returns a kind's entries, each with at least the attributes of its key.
func (s *search) entriesFrom(ctx context.Context, kind *catalog.Kind, holder string) ([]provider.Values, error) {
	answers, err := s.answers(ctx, kind, kind.From, holder)
	if kind.From.Attribute == "" {
		return answers, err
	}
	var entries []provider.Values
	for _, id := range idsIn(answers, kind.From) {
		entry := provider.Values{attributeOf(pie.Last(kind.Key)): id}
		for name, value := range kind.Given {
			entry[name] = value
		}
		if holder != "" {
			entry[kind.PartOf.Attribute] = holder
		}
		entries = append(entries, entry)
	}
	return entries, err
}

func idsIn(answers []provider.Values, from catalog.Source) []string {
	return pie.Flat(pie.Map(answers, func(answer provider.Values) []string { return textsAt(answer, from.Attribute) }))
}

// merged keeps what the first has where the second has nothing.
func merged(first, second provider.Values) provider.Values {
	all := maps.Clone(first)
	for name, value := range second {
		if !diff.IsEmpty(value) || all[name] == nil {
			all[name] = value
		}
	}
	return all
}

// tags are one object's, by key.
type tags map[string]string

// tagsOf returns the tags of all objects of a kind, by each one's ID and by its name.
func (s *search) tagsOf(ctx context.Context, kind *catalog.Kind) (map[string]tags, error) {
	from := s.cloud.Tags
	source := catalog.Source{Data: from.Data, Service: from.Service, Arguments: provider.Values{from.Filter: []string{kind.Tagged}}}
	answers, err := s.answers(ctx, kind, source, "")
	found := map[string]tags{}
	for _, entry := range diff.Maps(pie.First(answers)[from.Entries]) {
		id := textAt(entry, from.ID)
		found[id] = tagsIn(entry)
		found[from.Name.ReplaceAllString(id, "$1")] = found[id]
	}
	return found, err
}

// tagsIn reads an object's own, as a map or as blocks.
func tagsIn(values provider.Values) tags {
	found := tags{}
	for _, attribute := range strings.Fields("tags tags_all") {
		pairs, _ := values[attribute].(provider.Values)
		for key, value := range pairs {
			found[key] = diff.Text(value)
		}
	}
	for _, block := range diff.Maps(values["tag"]) {
		found[textAt(block, "key")] = textAt(block, "value")
	}
	return found
}
