package plan

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/edit"
)

// This file says what the commit that caused a change must have done.

// storedValue is what the code gave at the last apply.
func (r *reader) storedValue(res *resource, leaf diff.Leaf) string {
	if leaf.Cause != drift.Both || r.drift[res.Address] == nil {
		return diff.Text(leaf.Before)
	}
	stored := value(r.drift[res.Address].Change.Before)
	for _, step := range leaf.Path {
		stored = diff.Child(stored, step)
	}
	return diff.Text(stored)
}

// clueToValue returns nil where something else than the user's own lines may have changed the value.
func (r *reader) clueToValue(origin edit.Origin, leaf diff.Leaf, old string) *drift.Clue {
	if origin.IsDoubtful {
		return nil
	}
	clue := &drift.Clue{Frame: r.spans(origin.Frame...)}
	var way []drift.Span
	for _, s := range origin.Stops {
		for _, span := range r.spans(s.At) {
			span.To = span.From // the next stop is the part of it that counts
			way = append(way, span)
		}
	}
	unset := r.spans(origin.Unset)
	ingredients := rangesOf(origin.Ingredients)
	wanted := diff.Text(leaf.After)
	switch {
	case len(way) == 0 && len(unset) > 0 && old != "":
		return &drift.Clue{Lines: unset, Drops: []string{origin.UnsetName, old}}
	case leaf.Kind == drift.Removed && old != "":
		clue.Lines = r.spans(slices.Concat(rangesOf(origin.Inputs), ingredients)...)
		clue.Drops = []string{old}
		if tag, isTag := tagKey(leaf); isTag {
			clue.Drops = []string{tag}
		}
	case wanted != "" && r.isWrittenIn(ingredients, wanted):
		clue.Lines = slices.Concat(way, r.spans(ingredients...))
		clue.Adds = [][]string{{wanted}}
		if old != "" {
			clue.Drops = []string{old}
		}
	case origin.IsWhole && len(way) > 0:
		clue.Lines = slices.Concat(way, r.spans(ingredients...))
	}
	if len(clue.Lines) == 0 {
		return nil
	}
	return clue
}

func (r *reader) isWrittenIn(ranges []hcl.Range, text string) bool {
	return slices.ContainsFunc(ranges, func(at hcl.Range) bool {
		_, isOwn := r.span(at)
		return isOwn && bytes.Contains(at.SliceBytes(r.own.texts[at.Filename]), []byte(text))
	})
}

func rangesOf(ingredients []code.Ingredient) []hcl.Range {
	ranges := make([]hcl.Range, len(ingredients))
	for i, ingredient := range ingredients {
		ranges[i] = ingredient.At
	}
	return ranges
}

// spans keeps those of the ranges that are in the user's own code.
func (r *reader) spans(ranges ...hcl.Range) []drift.Span {
	var spans []drift.Span
	for _, at := range ranges {
		if span, isOwn := r.span(at); isOwn {
			spans = append(spans, span)
		}
	}
	return spans
}

// cluesToBlock is for a resource that comes or goes. It asks about the outermost module or instance that does so with it.
func (r *reader) cluesToBlock(item *drift.Item) []*drift.Clue {
	if item.Cause != drift.Code || r.own.searches == mostSearches {
		return nil
	}
	r.own.searches++
	r.listExisting()
	others := r.own.before
	if item.Action == drift.Delete {
		others = r.own.after
	}
	levels, frame := edit.LevelsOf(r.own.evaluation, item.Address)
	at := slices.IndexFunc(levels, func(level edit.Level) bool { return !others[level.Address] })
	if at < 0 {
		return nil
	}
	level := levels[at]
	header := r.spans(level.Header)
	clue := &drift.Clue{Lines: r.spans(rangesOf(level.Repetition)...)}
	isNewBlock := item.Action == drift.Create && !others[level.Block] && len(header) > 0
	switch {
	case level.Header.Empty() && item.Action == drift.Delete:
		clue.Folder = r.ownFolder(level.Folder)
		clue.Drops = level.Words
	case level.Key != "" && item.Action == drift.Delete:
		clue.Drops = []string{level.Key}
	case level.Key != "" && isNewBlock:
		clue.Lines = append(clue.Lines, header...)
		clue.Adds = [][]string{{level.Key}, level.Words}
	case level.Key != "":
		clue.Adds = [][]string{{level.Key}}
	case !level.IsWhole:
		return nil
	case isNewBlock:
		clue.Lines = append(clue.Lines, header...)
	default:
		clue.Frame = append(r.spans(frame...), header...)
	}
	if len(clue.Lines) == 0 && clue.Folder == "" {
		return nil
	}
	return []*drift.Clue{clue}
}

// ownFolder returns a module's folder in the repository, or "" for one that was downloaded.
func (r *reader) ownFolder(dir string) string {
	for key, module := range r.source.Whole.Modules {
		_, isDownloaded := r.source.Tree.Download(strings.Split(key, "."))
		if own := r.source.Tree.Modules[key]; module.Dir == dir && own != nil && !isDownloaded {
			return r.ownName(own.Dir)
		}
	}
	return ""
}

func (r *reader) listExisting() {
	if r.own.before != nil {
		return
	}
	r.own.before, r.own.after = map[string]bool{}, map[string]bool{}
	for i := range r.plan.Changes {
		c := &r.plan.Changes[i]
		if c.managed() && !slices.Equal(c.Change.Actions, []string{"create"}) {
			addWithHolders(r.own.before, c.Address)
		}
		if c.managed() && !slices.Equal(c.Change.Actions, []string{"delete"}) {
			addWithHolders(r.own.after, c.Address)
		}
	}
}

// addWithHolders adds an address, and each start of it that may name a module or a block.
func addWithHolders(set map[string]bool, address string) {
	for end := len(address); end > 0 && !set[address[:end]]; end = strings.LastIndexAny(address[:end], ".[") {
		set[address[:end]] = true
	}
}
