package run

import (
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
)

// This file tells a value that was applied from another root from one whose path was edited. The value alone cannot.

// rootEvidence is what is known of a repository's roots besides the values.
type rootEvidence struct {
	// own has this checkout's path, also as it was entered. names has the last names of those, and the repository's on its forge.
	own, names []string
	// codeFolders are those of the stack, each as it follows the root in a path.
	codeFolders []string
	// download is the last name of the folder to which Terragrunt fetches the module, if it does.
	download string
	// history has no folder outside a Git repository.
	history git.Repository
	// answers are those that Git has given.
	answers map[string]mentions
	// neededHistory means that a guess was left open because the clone is shallow.
	neededHistory bool
}

// mentions are what the history has of some names in a path.
type mentions struct {
	wasPath bool
	lines   []string
	err     error
}

func newRootEvidence(ctx context.Context, result *Planned) *rootEvidence {
	s := result.Original
	root := s.Target.Root
	e := &rootEvidence{own: []string{root, s.Target.AsEntered(root)}, answers: map[string]mentions{}}
	e.names = pie.Map(e.own, path.Base)
	if !paths.Inside(result.toolFolder, result.Folder) {
		e.download = path.Base(result.toolFolder)
	}
	for _, folder := range append(slices.Clip(s.Folders), path.Join(s.Dir, code.DataDir), path.Join(s.Dir, ".terragrunt-cache")) {
		if relative := paths.Relative(folder, root); relative != "" && relative != "." {
			e.codeFolders = append(e.codeFolders, "/"+relative)
		}
	}
	e.history, _ = git.Around(root, s.Target.Env)
	if e.history.Dir != "" {
		remote, _ := e.history.Remote(ctx) // with none, there is one name less
		e.names = append(e.names, path.Base(remote.Name))
	}
	return e
}

// judgeOwn is for a value that was planned in this checkout.
func (e *rootEvidence) judgeOwn(guess plan.Guess) plan.Verdict {
	if guess.Blank == plan.RootPath && !slices.Contains(e.own, guess.Text) {
		return plan.Edited
	}
	return plan.SameValue
}

// weigh judges each guess, and then holds them against each other, since one apply has one root. That is "" unless they agree on it.
func (e *rootEvidence) weigh(ctx context.Context, guesses []plan.Guess) (_ plan.Judge, oldRoot string) {
	alone := map[plan.Guess]plan.Verdict{}
	var roots []string
	for _, guess := range guesses {
		alone[guess] = e.judge(ctx, guess)
		if guess.Blank == plan.RootPath && alone[guess] == plan.SameValue {
			roots = append(roots, guess.Text)
		}
	}
	// Through a link, one apply has two paths for it.
	places := drift.SortedSet(pie.Map(roots, paths.Resolved))
	if len(drift.SortedSet(roots)) == 1 {
		oldRoot = roots[0]
	}
	return func(guess plan.Guess) plan.Verdict {
		verdict, isJudged := alone[guess]
		switch {
		case !isJudged:
			return plan.Unsure
		case verdict == plan.Edited, guess.Blank == plan.NearPath, len(places) == 0:
			return verdict
		case guess.Blank == plan.RootName:
			return sameOr(verdict, slices.Contains(pie.Map(roots, path.Base), guess.Text))
		case len(places) == 1:
			return sameOr(plan.Edited, paths.Resolved(guess.Text) == places[0])
		}
		return plan.Unsure
	}, oldRoot
}

func sameOr(other plan.Verdict, isSame bool) plan.Verdict {
	if isSame {
		return plan.SameValue
	}
	return other
}

func (e *rootEvidence) judge(ctx context.Context, guess plan.Guess) plan.Verdict {
	folder := guess.Text
	isAbove := slices.ContainsFunc(e.own, func(own string) bool { return paths.Inside(own, folder) })
	checkout := ""
	if guess.Blank == plan.RootPath {
		checkout = git.Root(folder)
	}
	switch {
	case guess.Blank == plan.RootName:
		words := strings.FieldsFunc(folder, func(r rune) bool { return strings.ContainsRune("-_.", r) })
		return sameOr(plan.Unsure, slices.Contains(e.names, folder) || e.neverNames(ctx, append(words, folder)...))
	case slices.Contains(e.own, folder):
		return sameOr(plan.Edited, guess.Blank == plan.RootPath)
	case guess.Blank == plan.NearPath && (isAbove || path.Base(folder) == e.download):
		return plan.SameValue
	case paths.InsideAny(folder, e.own) && !strings.Contains(folder, "/.terragrunt-"):
		return plan.Edited
	}
	verdict := e.judgeByHistory(ctx, guess)
	if checkout != folder && (checkout != "" || isAbove) { // on this machine, it is seen to be no checkout's top
		return max(verdict, plan.Unsure)
	}
	return verdict
}

// judgeByHistory looks for the guess's last name in the repository. If an edit made the difference, that is where the name came from.
func (e *rootEvidence) judgeByHistory(ctx context.Context, guess plan.Guess) plan.Verdict {
	name := path.Base(guess.Text)
	tail := strings.TrimSuffix(guess.Tail, "/")
	next, _, _ := strings.Cut(strings.TrimPrefix(tail, "/"), "/")
	whole := e.mentionsOf(ctx, name+tail)
	start := e.mentionsOf(ctx, path.Join(name, next))
	switch {
	case tail != "" && (whole.wasPath || whole.has(`^-.*["/]`, name+tail, `"`)):
		return plan.Edited
	case start.err != nil, start.wasPath, start.has(`^-.*["/]`, path.Join(name, next), `["/]`):
		return plan.Unsure
	case e.mentionsOf(ctx, name).has(`^-.*["'\s=]`, guess.Text, `(["'\s]|$)`):
		return plan.Unsure
	}
	// These need less: a checkout is often named like a tag or a folder, and a scheduled scan has only the latest commits.
	isCode := tail == "" || paths.InsideAny(tail, e.codeFolders)
	return sameOr(plan.Unsure, isCode || slices.Contains(e.names, name) || e.neverNames(ctx, name))
}

// neverNames reports whether the whole history shows that none of the names was ever a folder or a literal.
func (e *rootEvidence) neverNames(ctx context.Context, names ...string) bool {
	if e.history.Dir != "" && e.history.IsShallow() {
		e.neededHistory = true
		return false
	}
	return e.history.Dir != "" && !slices.ContainsFunc(names, func(name string) bool {
		found := e.mentionsOf(ctx, name)
		return found.err != nil || found.wasPath || found.has(`(["'/]|[:=] ?)`, name, `(["'/]|$)`)
	})
}

func (e *rootEvidence) mentionsOf(ctx context.Context, names string) mentions {
	found, isKnown := e.answers[names]
	if isKnown || e.history.Dir == "" {
		return found
	}
	wasPath, pathErr := e.history.EverHad(ctx, names)
	lines, err := e.history.Edits(ctx, names, "*.md", "*.tfstate*")
	e.answers[names] = mentions{wasPath, lines, errors.Join(pathErr, err)}
	return e.answers[names]
}

// has reports whether a line has the text between the two patterns.
func (m mentions) has(before, text, after string) bool {
	return slices.ContainsFunc(m.lines, regexp.MustCompile(before+regexp.QuoteMeta(text)+after).MatchString)
}
