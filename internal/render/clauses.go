package render

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/prose"
)

// This file cuts a note down to a clause, for a title or a lead. A note speaks of "it", and has its point in bold.

// The patterns below work on a text in which a mark stands for each code span, so that no foreign text can match them.
const spanMark = "\x00"

// masked is such a text. Since OneLine spells out control characters, no other mark is in it.
type masked struct {
	text  string
	spans []string
}

func mask(text prose.Text) masked {
	var m masked
	isBold := false
	for _, span := range prose.Spans(text) {
		if span.Bold != isBold {
			m.text += "**"
			isBold = span.Bold
		}
		if span.Code {
			m.text += spanMark + string(prose.Number(len(m.spans))) + spanMark
			m.spans = append(m.spans, span.Text)
		} else {
			m.text += strings.ReplaceAll(span.Text, "**", "")
		}
	}
	if isBold {
		m.text += "**"
	}
	return m
}

var maskedSpan = regexp.MustCompile(spanMark + `(\d+)` + spanMark)

// spansIn lists the code spans in a part of the text.
func (m masked) spansIn(part string) []string {
	return pie.Map(maskedSpan.FindAllStringSubmatch(part, -1), func(match []string) string { return m.spans[pie.Int(match[1])] })
}

// unmask returns a part of the text with its code spans, and no bold.
func (m masked) unmask(part string) prose.Text {
	part = strings.ReplaceAll(part, "**", "")
	return prose.Text(maskedSpan.ReplaceAllStringFunc(part, func(mark string) string { return string(prose.Quote(m.spansIn(mark)[0])) }))
}

var (
	aside      = regexp.MustCompile(` \([^()]*\)`)
	pause      = regexp.MustCompile(`[,:;.] |\.$| outside | since `)
	applying   = regexp.MustCompile(`[Aa]pplying `)
	outsideOf  = regexp.MustCompile(`^A change outside [^*]+ `)
	pointsBack = regexp.MustCompile(`^(\S+ )that (\w+)\**$`)
	// itself is how a note names its subject after a verb.
	itself = regexp.MustCompile(`\b(its?|this \w+)\b`)
)

// point returns the start of a masked text, up to the first pause after its bold words.
func point(text string) string {
	text = aside.ReplaceAllString(text, "")
	from := 0
	before, rest, hasBold := strings.Cut(text, "**")
	if hasBold && !strings.Contains(before, ". ") {
		bold, _, _ := strings.Cut(rest, "**")
		from = len(before + "**" + bold)
	}
	if at := pause.FindStringIndex(text[from:]); at != nil {
		return text[:from+at[0]]
	}
	return text
}

// telling lists the notes that say more than that something differs, the riskiest first.
func telling(item drift.Item) []drift.Note {
	notes := pie.Filter(item.Notes, func(note drift.Note) bool {
		isRevert := note.Checklist == hazard.RevertChecklist && note.Label == "" && note.When != drift.Now
		return !note.Implied && note.Risk.Rank() >= drift.Medium.Rank() && note.Rule != hazard.NotJudged && !isRevert && note.Text != ""
	})
	slices.SortStableFunc(notes, func(a, b drift.Note) int { return b.Risk.Rank() - a.Risk.Rank() })
	return notes
}

// wrongNow says what a note finds wrong with the subject, as in "bucket `a` was opened to the whole internet".
func wrongNow(subject prose.Text, note drift.Note) prose.Text {
	m := mask(note.Text)
	if start := outsideOf.FindString(m.text); start != "" {
		return "a change to " + subject + " " + m.unmask(point(m.text[len(start):]))
	}
	said := m.unmask(point(m.text))
	if rest, isAboutIt := strings.CutPrefix(string(said), "It "); isAboutIt {
		return subject + " " + prose.Text(rest)
	}
	m.text = string(uncapitalized(prose.Text(m.text)))
	return m.naming(subject, point(m.text))
}

// naming returns a part of the text with the subject in the place of the words that stand for it, or else after it.
func (m masked) naming(subject prose.Text, part string) prose.Text {
	kind, _, _ := strings.Cut(string(subject), " `")
	before, after, namesKind := strings.Cut(" "+part, " the "+kind)
	if namesKind && !startsWithLetter(after) {
		return prose.Text(strings.TrimSpace(string(m.unmask(before) + " " + subject + m.unmask(after))))
	}
	if match := pointsBack.FindStringSubmatch(part); match != nil { // "lifts that block" needs the sentence before it
		return m.unmask(match[1]+"a "+match[2]+" by ") + subject
	}
	it := itself.FindStringIndex(part)
	if it == nil {
		return m.unmask(part) + " (" + subject + ")"
	}
	if part[it[0]:it[1]] == "its" {
		subject += "'s"
	}
	return m.unmask(part[:it[0]]) + subject + m.unmask(part[it[1]:])
}

var verbs = map[drift.Action]prose.Text{
	drift.Create: "creates", drift.Update: "updates", drift.Replace: "replaces", drift.Delete: "deletes",
	drift.Move: "moves", drift.Import: "imports", drift.Forget: "stops managing", drift.Output: "changes",
}

// onApply says what applying does by a note, as in "destroys database `a` with its data".
func onApply(subject prose.Text, action drift.Action, note drift.Note) prose.Text {
	m := mask(note.Text)
	at := applying.FindStringIndex(m.text)
	if at == nil {
		said := m.unmask(point(m.text))
		acts := cmp.Or(verbs[action], "leaves") + " " + subject
		if rest, isAboutIt := strings.CutPrefix(string(said), "It "); isAboutIt {
			return acts + " (which " + prose.Text(rest) + ")"
		}
		return acts + " (" + uncapitalized(said) + ")"
	}
	rest := m.text[at[1]:]
	if strings.Count(m.text[:at[1]], "**")%2 == 1 { // the word was inside the bold ones
		rest = "**" + rest
	}
	return m.naming(subject, point(rest))
}

func startsWithLetter(text string) bool { return strings.IndexFunc(text, unicode.IsLetter) == 0 }

// uncapitalized lets a sentence go on from another, unless it starts with a name such as DNS.
func uncapitalized(text prose.Text) prose.Text {
	words := strings.TrimPrefix(string(text), "**")
	runes := []rune(words)
	if len(runes) > 1 && !unicode.IsUpper(runes[1]) {
		runes[0] = unicode.ToLower(runes[0])
	}
	return text[:len(text)-len(words)] + prose.Text(runes)
}

// clause says the worst that there is to say of a finding.
func clause(subject prose.Text, item drift.Item, words wording.Engine) prose.Text {
	notes := telling(item)
	isFirst := func(note drift.Note) bool { return note.Risk == notes[0].Risk && item.IsWrongNow(note) }
	now := slices.IndexFunc(notes, isFirst)
	switch {
	case now >= 0:
		return wrongNow(subject, notes[now])
	case len(notes) > 0 && item.Cause == drift.Outside && strings.HasPrefix(string(notes[0].Text), "It was "):
		return wrongNow(subject, notes[0])
	case len(notes) > 0 && item.Action != drift.Check:
		return "applying " + onApply(subject, item.Action, notes[0])
	case item.Action == drift.Check:
		return subject + " fails"
	case item.Cause == drift.Outside:
		return subject + " was " + Cause(item, words) + " " + words.Name
	}
	return "applying " + cmp.Or(verbs[item.Action], "changes") + " " + subject
}
