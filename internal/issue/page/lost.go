package page

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// This file reads what is left of an issue whose marker is garbled or gone.

// The line of seals stands under the heading, far from the marker, so that one accident does not take both.
const sealsStart = "<!-- driftbot:seals "

func isHidden(line string) bool {
	return record.IsMarker(line) || strings.HasPrefix(line, sealsStart)
}

// sealsLine returns the line with its line end, or "" for an issue with no boxes.
func sealsLine(r record.Record) string {
	var seals []string
	for _, c := range r.Criteria() {
		if c.Verified == nil {
			seals = append(seals, r.Seal(c))
		}
	}
	if len(seals) == 0 {
		return ""
	}
	seals = append(seals, titleSeal(r.Title))
	return sealsStart + strings.Join(seals, " ") + " -->\n"
}

func titleSeal(title string) string { return drift.Hash("title", title)[:8] }

// countingTitle matches the titles that no seal has to vouch for.
var countingTitle = regexp.MustCompile(`^(Drift in .*(: \d+ \w.*|, and \d+ more)$|Cannot (fully )?scan |Drift dashboard$)`)

// HasOwnTitle reports whether a damaged page seems to have the title that driftbot gave it.
func (p Page) HasOwnTitle() bool {
	return slices.Contains(p.seals(), titleSeal(p.Title)) || countingTitle.MatchString(p.Title)
}

func (p Page) seals() []string {
	for _, line := range p.lines {
		if rest, found := strings.CutPrefix(line, sealsStart); found {
			seals, _, _ := strings.Cut(rest, "-->")
			return strings.Fields(seals)
		}
	}
	return nil
}

// Mentions reports whether a damaged page seems to have had the finding. Of an erased one only the title is left.
func (p Page) Mentions(item drift.Item) bool {
	if p.Erased {
		isNamed := strings.Contains(p.Title, item.Name()) || strings.Contains(p.Title, string(item.Action))
		return isNamed || item.Risk.Rank() < drift.High.Rank()
	}
	has := func(name string) bool {
		return slices.ContainsFunc(p.lines, func(line string) bool { return strings.Contains(line, string(prose.Name(name))) })
	}
	return has(item.Address) || item.Family != "" && has(item.Family)
}

var targetTitle = regexp.MustCompile(`^Drift in (.+?): \S|^Cannot (?:fully )?scan (\S+|the root folder)$`)

// Adopted returns a page with no marker as a damaged one, if it has a title that driftbot writes.
func (p Page) Adopted(dashboard record.Identity) (Page, bool) {
	match := targetTitle.FindStringSubmatch(p.Title)
	switch {
	case p.Title == "Drift dashboard":
		p.Record.Identity = dashboard
	case match == nil || strings.HasSuffix(match[1]+match[2], "…"):
		return p, false
	case match[1]+match[2] == "the root folder":
		p.Record.Identity = record.Identity{Kind: record.Target, Key: "."}
	default:
		p.Record.Identity = record.Identity{Kind: record.Target, Key: strings.ReplaceAll(match[1]+match[2], "\u2060", "")}
	}
	p.Problem = record.ErrDamaged
	p.Erased = true
	return p, true
}
