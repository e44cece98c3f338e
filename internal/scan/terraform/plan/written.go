package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/edit"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/system/paths"
)

// This file finds the lines of the user's own code that set an item's changed values.

const (
	// mostSearches bounds the work for a plan. No issue has room for more rows.
	mostSearches = 600
	// mostValues is how many values of an item are followed. With more, no one setting is named.
	mostValues = 12
)

// ownCode is what is known of the code that a plan was made from. It is made on first use.
type ownCode struct {
	evaluation *code.Evaluation
	downloaded map[string]bool
	texts      map[string][]byte
	searches   int
	// answers hold for all the instances of a block, by its address and by a difference's path, cause and values.
	answers map[[5]string]answer
	// losing has the blocks of the root module that each tag is taken from.
	losing map[string][]string
	// before and after have the address of each module and resource that exists, with its last key and without.
	before, after map[string]bool
}

// An answer says where one value is set. Its stops are in the user's own code.
type answer struct {
	stops []stop
	clue  *drift.Clue
}

type stop struct {
	drift.Span
	setting string
}

// code returns nil when the code is not at hand.
func (r *reader) code() *ownCode {
	if r.own != nil || r.source.Evaluation == nil {
		return r.own
	}
	evaluation := r.source.Evaluation.Knowing(r.source.Whole, nil, "")
	r.own = &ownCode{
		evaluation: evaluation, downloaded: r.source.Whole.DownloadedFiles(), texts: map[string][]byte{}, answers: map[[5]string]answer{},
	}
	for _, file := range evaluation.Files() {
		r.own.texts[file.Path] = file.Text
	}
	return r.own
}

// ownName returns the path in the repository of a file or a folder, or "" for one that was downloaded.
func (r *reader) ownName(path string) string {
	name := paths.Relative(path, r.source.Root)
	if strings.Contains(name, ".terraform/") || strings.Contains(name, ".terragrunt-") { // its cache, and the units that it generates
		return ""
	}
	return name
}

// span returns the lines of a range, and whether they are the user's own.
func (r *reader) span(at hcl.Range) (span drift.Span, isOwn bool) {
	if at.Filename == "" || r.own.downloaded[at.Filename] {
		return span, false
	}
	span = drift.Span{File: r.ownName(cmp.Or(r.original(at.Filename), at.Filename)), From: at.Start.Line, To: at.End.Line}
	return span, span.File != ""
}

// original returns the file of the repository that Terragrunt copied to this path, or "".
func (r *reader) original(path string) string {
	if r.source.Tree == nil || r.source.Tree == r.source.Whole {
		return ""
	}
	for key, module := range r.source.Whole.Modules {
		name, isInside := strings.CutPrefix(path, module.Dir)
		own := r.source.Tree.Modules[key]
		if isInside && own != nil && slices.Contains(code.PathsOf(own.Files), own.Dir+name) {
			return own.Dir + name
		}
	}
	return ""
}

// addSource says where the values are set that differ, and leaves the clues to who set them.
func (r *reader) addSource(s *rules.Resource, res *resource) {
	if r.code() == nil || res.Deposed != "" {
		return
	}
	if s.Is(drift.Create, drift.Delete) {
		s.Clues = r.cluesToBlock(&s.Item)
		return
	}
	leaves := pie.Filter(res.leaves, func(leaf diff.Leaf) bool { return leaf.Cause != "" && len(leaf.Path) > 0 })
	slices.SortStableFunc(leaves, func(a, b diff.Leaf) int { return rankOfTag(a) - rankOfTag(b) })
	var answers []answer
	isExplained := len(leaves) <= mostValues
	for _, leaf := range pie.Top(leaves, mostValues) {
		found := r.answerFor(s.Item.Address, res, leaf)
		answers = append(answers, found)
		switch {
		case leaf.Cause != drift.Code && leaf.Cause != drift.Both:
		case found.clue == nil:
			isExplained = false
		default:
			s.Clues = append(s.Clues, found.clue)
		}
	}
	s.Item.Source = sourceOf(answers)
	if len(leaves) > mostValues {
		s.Item.Source.Setting = ""
	}
	if !isExplained {
		s.Clues = nil
	}
}

// rankOfTag puts tags last, since any other value says more about a change.
func rankOfTag(leaf diff.Leaf) int {
	if name := leaf.Path[0].Key; name == "tags" || name == "labels" || providerDefaults[name] != "" {
		return 1
	}
	return 0
}

// sourceOf goes as far as all the values have one way. Where they have none, it has the line of the first that is written.
func sourceOf(answers []answer) drift.Source {
	written := slices.IndexFunc(answers, func(a answer) bool { return len(a.stops) > 0 })
	if written < 0 {
		return drift.Source{}
	}
	stops := answers[written].stops
	for _, candidate := range slices.Backward(stops) {
		passesBy := func(a answer) bool {
			return slices.ContainsFunc(a.stops, func(s stop) bool { return s.setting == candidate.setting })
		}
		if candidate.setting != "" && pie.All(answers, passesBy) {
			return drift.Source{Setting: candidate.setting, File: candidate.File, Line: candidate.From}
		}
	}
	return drift.Source{File: pie.Last(stops).File, Line: pie.Last(stops).From}
}

func (r *reader) answerFor(address string, res *resource, leaf diff.Leaf) answer {
	own := r.own
	key := [...]string{declared(address), leaf.Path.String(), string(leaf.Cause), diff.Text(leaf.Before), diff.Text(leaf.After)}
	if known, isKnown := own.answers[key]; isKnown || own.searches == mostSearches {
		return known
	}
	own.searches++
	origin := edit.OriginOf(own.evaluation, r.question(address, res, leaf))
	found := answer{stops: r.ownStops(origin, leaf)}
	if leaf.Cause == drift.Code || leaf.Cause == drift.Both {
		found.clue = r.clueToValue(origin, leaf, r.storedValue(res, leaf))
	}
	if !origin.IsOfInstance {
		own.answers[key] = found
	}
	return found
}

func (r *reader) question(address string, res *resource, leaf diff.Leaf) edit.Question {
	q := edit.Question{Resource: address, Path: leaf.Path, Values: res.after, Wanted: diff.Text(leaf.After)}
	top, rest := leaf.Path[0].Key, leaf.Path[1:]
	if written := rules.FilledFrom[top]; written != "" {
		q.Path = slices.Concat(diff.Path{diff.Key(written)}, rest)
	}
	if setting := providerDefaults[top]; setting != "" && diff.Get(res.after, q.Path.Names()...) == nil {
		provider := providerOf(r.providerKey(res.resourceChange))
		q.Path = slices.Concat(diff.Path{diff.Key(setting)}, rest)
		if setting == "default_tags" {
			q.Path = slices.Concat(diff.Path{diff.Key(setting), diff.Key("tags")}, rest)
		}
		q.Provider = provider.Name
		q.Alias = provider.Alias
		if len(provider.Module) > 0 { // only the root module's providers are searched
			q.Resource = ""
		}
	}
	if tag, isTag := tagKey(leaf); isTag && leaf.Kind == drift.Removed && leaf.Cause == drift.Code {
		q.LeftSharedMap = len(r.blocksLosing(tag)) > 1
	}
	return q
}

// blocksLosing lists the resources and module calls of the root module that applying takes a tag from.
func (r *reader) blocksLosing(tag string) []string {
	if r.own.losing != nil {
		return r.own.losing[tag]
	}
	r.own.losing = map[string][]string{}
	for address, changes := range r.changing {
		modules, block := split(address)
		block = cmp.Or(pie.First(modules), block)
		before, _ := diff.Get(value(changes[0].Change.Before), "tags").(map[string]any)
		after := value(changes[0].Change.After)
		for key := range before {
			if after != nil && diff.Get(after, "tags", key) == nil && !slices.Contains(r.own.losing[key], block) {
				r.own.losing[key] = append(r.own.losing[key], block)
			}
		}
	}
	return r.own.losing[tag]
}

func (r *reader) ownStops(origin edit.Origin, leaf diff.Leaf) []stop {
	var stops []stop
	for _, s := range origin.Stops {
		if span, isOwn := r.span(s.At); isOwn {
			stops = append(stops, stop{span, s.Setting})
		}
	}
	switch {
	case len(stops) > 0 && leaf.Kind == drift.Removed && leaf.Cause != drift.Code: // no setting has what someone added by hand
		return []stop{{Span: stops[0].Span}}
	case len(stops) > 0 || origin.UnsetName != "":
		return stops
	}
	// A downloaded module works the value out. If the user gives it only one input for that, the value comes from there.
	for _, input := range origin.Inputs {
		if span, isOwn := r.span(input.At); isOwn && input.Input != "" && !slices.Contains(stops, stop{span, input.Input}) {
			stops = append(stops, stop{span, input.Input})
		}
	}
	if len(stops) > 1 {
		return nil
	}
	return stops
}
