package notify

import (
	"driftbot/internal/bot"
	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/issue/wording"
	"driftbot/internal/render"
	"driftbot/internal/text/prose"
)

// This file says what is announced, and in which words.

// Notice is one announcement. It is also the plain webhook's body, a stored format.
type Notice struct {
	Version    int             `json:"version"`
	Event      config.Occasion `json:"event"`
	Repository string          `json:"repository"`
	Target     string          `json:"target"`
	Risk       drift.Risk      `json:"risk"`
	Title      string          `json:"title"`
	Summary    string          `json:"summary"`
	Issue      int             `json:"issue"`
	URL        string          `json:"url"`

	// happened is the event for people, and what is the Summary with its marks.
	happened string
	what     prose.Text
	// It is for a channel that takes one of the targets, and none of unless.
	targets, unless []string
}

// Notices picks out what is worth announcing.
func Notices(repository string, done []bot.Done, engines wording.Engines) []Notice {
	var notices []Notice
	for _, d := range done {
		n := Notice{Version: 1, Repository: repository, Target: d.Subject(), Risk: d.Alarm, Title: d.Title, Issue: d.Number, URL: d.URL}
		if d.Writes() && d.Undone != nil {
			notices = append(notices, n.ofUndone(d.Undone.Changes))
		}
		switch {
		case !d.Writes():
		case d.Alarm != "":
			n.targets = d.Record.Members
			if d.Record.Kind == record.Target {
				n.targets = []string{d.Record.Key}
			}
			n.Event, n.happened = eventOf(d)
			notices = append(notices, n.saying(summary(d, engines.Of(d.Record.Report))))
		case d.Record.Kind == record.Failures && d.Record.Closed == nil:
			notices = append(notices, n.ofMembers(d.WereMembers, d.Record.Members)...)
		}
	}
	return notices
}

func (n Notice) saying(what prose.Text) Notice {
	n.what = what
	n.Summary = prose.Plain(what)
	return n
}

func (n Notice) ofUndone(changes []record.Undoing) Notice {
	n.Event = config.Undone
	n.happened = prose.Plain(render.UndoneWord(changes))
	n.targets = []string{n.Target}
	n.Risk = ""
	for _, change := range changes {
		n.Risk = drift.MaxRisk(n.Risk, change.Risk)
	}
	return n.saying(render.UndoneSummary(changes))
}

// ofMembers tells a channel that its first target has joined a shared failure, or that its last has left.
// For that channel, this is when the issue opens and when it is resolved.
func (n Notice) ofMembers(before, after []string) []Notice {
	var notices []Notice
	add := func(event config.Occasion, happened string, targets, unless []string) {
		n.Risk = drift.High
		n.Event, n.happened = event, happened
		n.targets, n.unless = drift.Without(targets, unless), unless
		if len(n.targets) > 0 {
			notices = append(notices, n.saying(prose.Names(n.targets, mostTargets)))
		}
	}
	add(config.Opened, "Cannot scan", after, before)
	add(config.Resolved, "Resolved", before, after)
	return notices
}

// mostTargets of a shared failure are named.
const mostTargets = 3

func eventOf(d bot.Done) (event config.Occasion, words string) {
	opens := d.Verb == triage.Open || d.Verb == triage.Reopen
	switch {
	case d.Reminder:
		return config.Reminder, "Reminder"
	case opens && isAboutFailure(d):
		return config.Opened, "Cannot scan"
	case d.Verb == triage.Open:
		return config.Opened, "Opened"
	case d.Verb == triage.Reopen:
		return config.Opened, "Reopened"
	case d.Record.Closed != nil:
		return config.Resolved, "Resolved"
	case isAboutFailure(d):
		return config.RiskRaised, "Cannot scan"
	case d.RiskRose:
		return config.RiskRaised, "Risk raised"
	}
	return config.RiskRaised, "More drift"
}

// isAboutNews reports whether the findings that are news account for the announced risk.
func isAboutNews(d bot.Done) bool { return drift.HighestRisk(d.News).Rank() >= d.Alarm.Rank() }

func isAboutFailure(d bot.Done) bool {
	return d.Record.Failure != nil && !d.Reminder && !isAboutNews(d)
}

// summary holds no error's text, which is for the issue's readers.
func summary(d bot.Done, words wording.Engine) prose.Text {
	r := d.Record
	if r.Kind == record.Failures {
		return prose.Names(r.Members, mostTargets)
	}
	findings := r.Active()
	switch {
	case isAboutNews(d):
		findings = d.News
	case r.Closed != nil && len(findings) == 0:
		findings = r.Report.Items
	}
	var parts []prose.Text
	if isAboutFailure(d) && r.Failure.Status == drift.Partial {
		parts = append(parts, "the scan is not complete")
	} else if isAboutFailure(d) {
		parts = append(parts, "the scan fails")
	}
	if len(findings) > 0 && (r.Clean == nil || r.Closed != nil) {
		parts = append(parts, render.Worst(findings, words))
	}
	switch {
	case len(parts) > 0:
		return prose.Join(parts, "; ")
	case r.Closed != nil:
		return "the scan finds nothing"
	}
	return "see the issue"
}

// line is a notice in a chat, up to the issue's number. Nothing in a span is a mark.
func (n Notice) line() []prose.Span {
	start := []prose.Span{
		{Text: n.happened + ": "},
		{Text: string(n.Risk), Bold: true},
		{Text: " · " + n.Repository + " · " + prose.OneLine(prose.ClipName(n.Target))},
		{Text: ": "},
	}
	return append(start, prose.Spans(n.what)...)
}
