// Package blame finds the commit that caused a change, from the clues that an engine leaves.
//
// A wrong name is worse than none. So it names no commit that only moved or reformatted lines, none that may stand for
// older ones, and none for a file with uncommitted edits. It asks Git a bounded number of questions, for a bounded time.
package blame

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/system/git"
	"driftbot/internal/system/textfile"
)

const (
	mostQuestions = 60
	longest       = 10 * time.Second
	// mostCommits is how far back the history of some lines is read, and mostSince how many commits may follow a baseline.
	mostCommits = 5
	mostSince   = 30
)

// A search serves one target.
type search struct {
	repository   git.Repository
	changed      func() ([]string, error)
	hasUntracked func() bool
	questions    int
	answers      map[string][]git.Patch
	verdicts     map[*drift.Clue]git.Patch
	files        map[string][]string
}

// Run calls work with a function that returns the commit which all the clues lead to, or nothing.
func Run(ctx context.Context, repository git.Repository, work func(find func([]*drift.Clue) drift.Source)) {
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	s := &search{
		repository: repository, answers: map[string][]git.Patch{}, verdicts: map[*drift.Clue]git.Patch{}, files: map[string][]string{},
	}
	s.hasUntracked = sync.OnceValue(func() bool {
		untracked, _, err := repository.Untracked(ctx)
		return err != nil || len(untracked) > 0
	})
	s.changed = sync.OnceValues(func() ([]string, error) { return repository.Changed(ctx) })
	work(func(clues []*drift.Clue) drift.Source { return s.find(ctx, clues) })
}

func (s *search) find(ctx context.Context, clues []*drift.Clue) drift.Source {
	var found git.Patch
	for _, clue := range clues {
		verdict, isKnown := s.verdicts[clue]
		if !isKnown {
			verdict = s.follow(ctx, *clue)
			s.verdicts[clue] = verdict
		}
		if verdict.SHA == "" || verdict.IsFirst || found.SHA != "" && verdict.SHA != found.SHA {
			return drift.Source{}
		}
		found = verdict
	}
	return drift.Source{Commit: found.SHA, Author: found.Author, At: found.At}
}

func (s *search) follow(ctx context.Context, clue drift.Clue) git.Patch {
	switch {
	case !s.isCommitted(clue):
		return git.Patch{}
	case clue.Since != "":
		return s.followSince(ctx, clue)
	case len(clue.Lines) > 0:
		return s.followLines(ctx, clue)
	case clue.Folder == "" || len(clue.Drops) == 0:
		return git.Patch{}
	}
	word := clue.Drops[len(clue.Drops)-1]
	history := s.ask("word "+word+" "+clue.Folder, func() ([]git.Patch, error) {
		return s.repository.WordHistory(ctx, word, clue.Folder, mostCommits)
	})
	for _, patch := range history {
		if count(patch.Removed, clue.Drops) != count(patch.Added, clue.Drops) {
			return keepIf(patch, drops(patch, clue.Drops))
		}
	}
	return git.Patch{}
}

// isCommitted reports whether all that the clue is about is as HEAD has it.
func (s *search) isCommitted(clue drift.Clue) bool {
	changed, err := s.changed()
	return err == nil && !slices.ContainsFunc(changed, func(file string) bool {
		hasSpan := slices.ContainsFunc(slices.Concat(clue.Lines, clue.Frame), func(span drift.Span) bool { return span.File == file })
		return hasSpan || clue.Since != "" || path.Dir(file) == clue.Folder
	})
}

// followSince looks among the commits that the baseline lacks, one of which must be the cause.
func (s *search) followSince(ctx context.Context, clue drift.Clue) git.Patch {
	patches := s.ask("since "+clue.Since, func() ([]git.Patch, error) { return s.repository.PatchesSince(ctx, clue.Since, mostSince+1) })
	if len(patches) == 0 || len(patches) > mostSince {
		return git.Patch{}
	}
	if len(patches) == 1 && !s.hasUntracked() {
		return patches[0]
	}
	if len(clue.Adds)+len(clue.Drops) == 0 {
		return git.Patch{}
	}
	if len(clue.Lines) > 0 {
		found := s.followLines(ctx, clue)
		if slices.ContainsFunc(patches, func(patch git.Patch) bool { return patch.SHA == found.SHA }) {
			return found
		}
	}
	fitting := slices.DeleteFunc(slices.Clone(patches), func(patch git.Patch) bool {
		return len(clue.Adds) > 0 && !adds(patch, clue.Adds) || len(clue.Drops) > 0 && !drops(patch, clue.Drops)
	})
	if len(fitting) != 1 {
		return git.Patch{}
	}
	return fitting[0]
}

func (s *search) followLines(ctx context.Context, clue drift.Clue) git.Patch {
	spans := s.closed(slices.Concat(clue.Lines, clue.Frame))
	if len(spans) == 0 { // Git would answer with every commit
		return git.Patch{}
	}
	history := s.ask(fmt.Sprint(spans), func() ([]git.Patch, error) { return s.repository.LineHistory(ctx, spans, mostCommits) })
	var frame []string
	for _, span := range s.closed(clue.Frame) {
		frame = append(frame, s.linesOf(span.File)[span.From-1:span.To]...)
	}
	for _, patch := range history {
		if patch.IsFirst {
			break
		}
		whole := s.ask(patch.SHA, func() ([]git.Patch, error) {
			all, err := s.repository.PatchOf(ctx, patch.SHA)
			return []git.Patch{all}, err
		})
		if len(whole) == 0 {
			break
		}
		switch judge(clue, patch, whole[0], frame) {
		case caused:
			return patch
		case unclear:
			return git.Patch{}
		}
	}
	return git.Patch{}
}

// ask returns nothing for a question that fails, or that is one too many.
func (s *search) ask(question string, ask func() ([]git.Patch, error)) []git.Patch {
	if answer, isKnown := s.answers[question]; isKnown || s.questions == mostQuestions {
		return answer
	}
	s.questions++
	answer, err := ask()
	if err != nil {
		answer = nil
	}
	s.answers[question] = answer
	return answer
}

// closed gives each span its end, and leaves out those that their file does not have.
func (s *search) closed(spans []drift.Span) []drift.Span {
	var all []drift.Span
	for _, span := range spans {
		lines := s.linesOf(span.File)
		if span.From < 1 || span.From > len(lines) {
			continue
		}
		if span.To == 0 {
			span.To = endOfBlock(lines, span.From)
		}
		span.To = min(max(span.To, span.From), len(lines))
		if !slices.Contains(all, span) {
			all = append(all, span)
		}
	}
	return all
}

func (s *search) linesOf(file string) []string {
	if _, isRead := s.files[file]; !isRead {
		text, _ := textfile.Read(filepath.Join(s.repository.Dir, file), textfile.MaxSettings) // one that cannot be read has no lines
		s.files[file] = slices.Collect(strings.Lines(string(text)))
	}
	return s.files[file]
}

func keepIf(patch git.Patch, isKept bool) git.Patch {
	if isKept {
		return patch
	}
	return git.Patch{}
}
