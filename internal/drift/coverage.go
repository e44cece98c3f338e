package drift

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/system/paths"
)

// This file says which targets a run answers for: all, those that a filter names, or one shard.
// A target falls to the same shard in every version, so that each issue has one writer.

// Scope says which targets a repository has and which of them a run answers for.
type Scope struct {
	// Targets names every target that the repository has, scanned or not. It is null when that is not known.
	Targets []string `json:"targets"`
	// Under is the folder that was searched, when that was not the whole repository.
	Under string `json:"under,omitempty"`
	// Unchecked are targets that exist and are not scanned.
	Unchecked []string `json:"unchecked,omitempty"`
	// Folders, in order, still hold code. A target that is named for one is not gone just because nothing lists it any more.
	Folders []string `json:"folders,omitempty"`
	// Excluded are globs over the names of targets that are gone all the same.
	Excluded []string `json:"excluded,omitempty"`
	// Stacks, in order, are those whose workspaces are found by asking. All of one stack's fall to one shard, so that only that one asks.
	Stacks []string `json:"stacks,omitempty"`
	// Unlisted are those among them whose workspaces this run does not know.
	Unlisted []string `json:"unlisted,omitempty"`
	// Sparse means that Targets may lack some, as when the checkout leaves folders out.
	Sparse bool `json:"sparse,omitempty"`
	Share
	// OnRequest means that the run scanned only the Requested targets, for comment commands.
	OnRequest bool     `json:"on_request,omitempty"`
	Requested []string `json:"requested,omitempty"`
}

// Share is the part of the targets that one run takes.
type Share struct {
	Filters []string `json:"filters,omitempty"`
	Shard   Shard    `json:"shard,omitzero"`
}

// Whole reports whether the run answers for every target.
func (s Scope) Whole() bool {
	return len(s.Filters) == 0 && s.Shard.Count < 2 && s.Under == "" && !s.OnRequest
}

// Scans reports whether the run looks at the target, present or not.
func (s Scope) Scans(target, path string) bool {
	return s.Owns(target, path) && (!s.OnRequest || slices.Contains(s.Requested, target))
}

// Owns reports whether the target's issue is this run's to write.
func (s Scope) Owns(target, path string) bool {
	if s.Under != "" && !paths.Inside(path, s.Under) {
		return false
	}
	if IsInventory(target) { // one shard has to read every state for it
		return s.Selects(target) && s.Shard.Index == 0
	}
	return s.Selects(target) && s.Shard.Owns(cmp.Or(stackOf(target, s.Stacks), target))
}

// stackOf returns the one of the stacks that the target is a workspace of, or "".
func stackOf(target string, stacks []string) string {
	for _, name := range []string{target, target[:max(0, strings.LastIndex(target, ":"))]} {
		if _, isThere := slices.BinarySearch(stacks, name); isThere {
			return name
		}
	}
	return ""
}

// MayScan reports whether the run would look at some workspace of the stack.
func (s Scope) MayScan(stack, path string) bool {
	s.Filters = slices.Clone(s.Filters)
	s.Requested = slices.Clone(s.Requested)
	for _, names := range [][]string{s.Filters, s.Requested} {
		for i, name := range names {
			if stackOf(name, []string{stack}) != "" {
				names[i] = stack
			} else if strings.ContainsAny(name, "*?[{") {
				names[i], _, _ = strings.Cut(name, ":")
			}
		}
	}
	return s.Scans(stack, path)
}

// Listed records a stack's targets.
func (s *Scope) Listed(stack string, targets []string) {
	s.Unlisted = slices.DeleteFunc(s.Unlisted, func(name string) bool { return name == stack })
	s.Targets = append(s.Targets, targets...)
}

// Narrow returns the part of the scope that falls to a share.
func (s Scope) Narrow(share Share) (Scope, error) {
	otherFilters := len(s.Filters) > 0 && len(share.Filters) > 0 && !slices.Equal(s.Filters, share.Filters)
	otherShard := s.Shard.Count > 1 && share.Shard.Count > 1 && s.Shard != share.Shard
	if otherFilters || otherShard {
		return s, errors.New("it was scanned with another --target or --shard; give the same, or none")
	}
	if len(share.Filters) > 0 {
		s.Filters = share.Filters
	}
	s.Shard = cmp.Or(share.Shard, s.Shard)
	return s, nil
}

// Removed returns a test for whether a target is gone, and is this run's to retire. With no whole list of targets, none is.
func (s *Scope) Removed() func(target, path string) bool {
	missing := s.missing()
	return func(target, path string) bool { return missing(target, path) && !s.stillExists(target) }
}

// Dropped returns a test for whether a target is still there, and is no longer scanned.
func (s *Scope) Dropped() func(target, path string) bool {
	missing := s.missing()
	return func(target, path string) bool { return missing(target, path) && s.stillExists(target) }
}

func (s *Scope) missing() func(target, path string) bool {
	if s == nil || s.Targets == nil || s.Sparse {
		return func(string, string) bool { return false }
	}
	present := make(map[string]bool, len(s.Targets))
	for _, target := range s.Targets {
		present[target] = true
	}
	// A target with no path came from saved output, which no scan of a folder can find. An account is there whether or not a stack reaches it.
	return func(target, path string) bool {
		return !present[target] && path != "" && !IsInventory(target) && stackOf(target, s.Unlisted) == "" && s.Scans(target, path)
	}
}

func (s *Scope) stillExists(target string) bool {
	if slices.ContainsFunc(s.Excluded, func(glob string) bool { return doublestar.MatchUnvalidated(glob, target) }) {
		return false
	}
	folder, _, _ := strings.Cut(target, ":")
	_, hasCode := slices.BinarySearch(s.Folders, folder)
	return hasCode || slices.Contains(s.Unchecked, target)
}

// In returns the share as it applies to a repository that driftbot cloned. With "" it is unchanged.
func (s Share) In(repository string) Share {
	if s.Shard.Count > 1 && repository != "" {
		s.Shard.Seed = strings.ToLower(repository) + ":"
	}
	return s
}

// Selects reports whether the filters let the target through. A stack's name selects its workspaces too.
func (s Share) Selects(target string) bool {
	stack, _, _ := strings.Cut(target, ":")
	return len(s.Filters) == 0 || slices.ContainsFunc(s.Filters, func(glob string) bool {
		glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
		return glob == target || glob == stack || doublestar.MatchUnvalidated(glob, target)
	})
}

// Shard is one of Count equal parts of the targets. The zero Shard is all of them.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Seed goes into the hash, so that targets of one name in many repositories do not all fall to one shard.
	Seed string `json:"seed,omitempty"`
}

// ParseShard reads I/N, where I counts from 0.
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, errIndex := strconv.Atoi(strings.TrimSpace(index))
	n, errCount := strconv.Atoi(strings.TrimSpace(count))
	if errIndex != nil || errCount != nil || i < 0 || i >= n {
		return Shard{}, fmt.Errorf("%q is not a shard: write I/N with I from 0 to N-1, as in 0/3", text)
	}
	return Shard{Index: i, Count: n}, nil
}

// Owns reports whether the name falls to this shard. The hash is stable, so each issue has one writer.
func (s Shard) Owns(name string) bool {
	if s.Count < 2 {
		return true
	}
	sum := sha256.Sum256([]byte(s.Seed + name))
	return binary.BigEndian.Uint64(sum[:])%uint64(s.Count) == uint64(s.Index)
}
