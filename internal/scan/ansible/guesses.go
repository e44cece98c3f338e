package ansible

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// This file follows the result of a task that was not judged to the tasks that read it.

// variables holds the values, as they are written, that each dotted name has on any host.
type variables map[string]map[string]bool

func (v variables) add(found []variable) {
	for _, entry := range found {
		name := strings.Join(entry.Names, ".")
		if v[name] == nil {
			v[name] = map[string]bool{}
		}
		v[name][entry.Value] = true
	}
}

// valuesOf lists the values of a variable and of its keys.
func (v variables) valuesOf(top string) []string {
	var all []string
	for name, values := range v {
		if name == top || strings.HasPrefix(name, top+".") {
			all = slices.AppendSeq(all, maps.Keys(values))
		}
	}
	return drift.SortedSet(all)
}

// varies reports whether a variable, or one of its keys, has several values.
func (v variables) varies(top string) bool {
	for name, values := range v {
		if (name == top || strings.HasPrefix(name, top+".")) && len(values) > 1 {
			return true
		}
	}
	return false
}

// attribute matches a name that follows a dot, and so is no variable.
var attribute = regexp.MustCompile(`\.\w+`)

func expressionsIn(texts ...string) string {
	return strings.Join(expression.FindAllString(strings.Join(texts, " "), -1), " ")
}

// resolveReads works out which variables each task reads.
func (run *recording) resolveReads() {
	definitions := map[string]string{}
	for name, values := range run.variables {
		top, _, _ := strings.Cut(name, ".")
		definitions[top] += expressionsIn(slices.Collect(maps.Keys(values))...)
	}
	for _, t := range run.tasks {
		if t.module() == "set_fact" {
			for name, value := range t.Written {
				definitions[name] += expressionsIn(diff.Scalars(value)...)
			}
		}
	}
	varying := run.varyingNames()
	registered := pie.Map(run.tasks, func(t *task) string { return t.Register })
	for _, t := range run.tasks {
		t.conditionReads = reads(strings.Join(t.When, " "), definitions)
		t.loopReads = reads(expressionsIn(t.Loop), definitions)
		written, _ := object(t.module(), t.Written)
		t.objectReads = reads(expressionsIn(written), definitions)
		t.objectIsComputed = slices.ContainsFunc(t.objectReads, func(name string) bool {
			_, isDefined := definitions[name]
			return !isDefined || slices.Contains(registered, name)
		})
		t.steadyArgs = run.steadyArguments(t, definitions, varying)
		t.inputReads = reads(expressionsIn(t.Inputs)+strings.Join(t.ChangedWhen, " "), definitions)
	}
}

// reads lists the names in an expression, and in the definitions of its variables.
func reads(source string, definitions map[string]string) []string {
	var names []string
	followed := map[string]bool{}
	for sources := []string{source}; len(sources) > 0; sources = sources[1:] {
		names = append(names, identifier.FindAllString(sources[0], -1)...)
		for _, name := range identifier.FindAllString(attribute.ReplaceAllString(sources[0], ""), -1) {
			if !followed[name] {
				followed[name] = true
				sources = append(sources, definitions[name])
			}
		}
	}
	return drift.SortedSet(names)
}

// A guess is a result that rests on one which says nothing.
// A skipped command registers success and no output, so what follows from it may be wrong.
type guess struct {
	source *taskResult
	// judged means that only the condition was a guess, and that the task then ran.
	judged bool
}

// saysNothing reports whether a real run would have registered something else.
func (r *taskResult) saysNothing() bool {
	return r.unseen() || (r.Status == failed || r.Verdict.Failed) && !r.ForReal && !r.task.isPassive()
}

// blanks are the variables that hold a guess, by name and then by host.
type blanks map[string]map[string]blank

type blank struct {
	source *taskResult
	setBy  *task
}

func (b blanks) set(name string, by, source *taskResult) {
	if b[name] == nil {
		b[name] = map[string]blank{}
	}
	b[name][by.Host] = blank{source, by.task}
}

// sourceFor returns the result behind a blank that the names lead to, or nil.
func (b blanks) sourceFor(res *taskResult, names []string) *taskResult {
	var source *taskResult
	readsOthers := slices.Contains(names, "hostvars")
	for _, name := range names {
		if own, isBlank := b[name][res.Host]; isBlank && own.setBy != res.task {
			source = own.source
			continue
		}
		for _, other := range b[name] {
			// The earliest task is taken, since the order of a map must not reach the report.
			if other.setBy != res.task && (other.setBy.Once || readsOthers) && (source == nil || other.source.TaskID < source.TaskID) {
				source = other.source
			}
		}
	}
	return source
}

func (run *recording) markGuesses() {
	blank := blanks{}
	for _, res := range run.results {
		t := res.task
		res.guess.source = blank.sourceFor(res, t.inputReads)
		if res.guess.source == nil {
			res.guess = guess{source: blank.sourceFor(res, t.conditionReads), judged: res.Status == ok}
		}
		source := res.guess.source
		if res.saysNothing() {
			source = res
		}
		if source != nil && t.module() == "set_fact" {
			for name := range res.Args {
				blank.set(name, res, source)
			}
		}
		if source != nil && t.module() == "group_by" {
			blank.set("group_names", res, source)
			blank.set("groups", res, source)
		}
		switch {
		case t.Register == "":
		case source == res, source != nil && !res.guess.judged:
			blank.set(t.Register, res, source)
		case blank[t.Register][res.Host].setBy != t: // one run of a loop that says nothing spoils them all
			delete(blank[t.Register], res.Host)
		}
	}
}
