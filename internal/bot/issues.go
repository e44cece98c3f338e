package bot

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
)

// issueCache holds driftbot's issues as last read: those that the bot wrote and that carry its marker.
type issueCache struct {
	reader     forge.Reader
	label      string
	log        *slog.Logger
	byNumber   map[int]*entry
	byIdentity map[record.Identity][]int
}

type entry struct {
	forge.Issue
	page    page.Page
	written bool // by this run
	// text is the hash of its title and body, and textSince the issue's time when this run first read them so.
	text      string
	textSince time.Time
}

// done returns the result of an action that leaves the issue itself as it is.
func (e *entry) done(verb triage.Verb) Done {
	return Done{Action: triage.Action{Verb: verb, Number: e.Number, Record: e.page.Record}, URL: e.URL, Title: e.Title}
}

func newIssueCache(reader forge.Reader, label string, log *slog.Logger) *issueCache {
	return &issueCache{reader: reader, label: label, log: log, byNumber: map[int]*entry{}, byIdentity: map[record.Identity][]int{}}
}

// list reads every issue. What this run wrote stays as it is, since a list can lag a write.
func (c *issueCache) list(ctx context.Context) error {
	issues, err := c.reader.Issues(ctx, c.label)
	for _, issue := range issues {
		if known := c.byNumber[issue.Number]; known != nil && known.written {
			continue
		}
		c.put(issue, false)
		if e := c.byNumber[issue.Number]; e != nil && e.Open && e.page.IsDamaged() {
			c.log.Warn("an issue's marker is damaged; its ticks and notes stay, and its snoozes are lost", "issue", issue.URL)
		}
	}
	return err
}

// put stores an issue as it was read, or as this run has written it.
func (c *issueCache) put(issue forge.Issue, written bool) {
	known := c.byNumber[issue.Number]
	c.drop(issue.Number)
	read := page.Read(issue.Title, issue.Body)
	if errors.Is(read.Problem, record.ErrNone) {
		// A title is not enough, since a person may write issues from the bot's account too.
		labelled := hasLabel(issue, c.label) || slices.Contains(issue.Labels, triage.DashboardLabel)
		adopted, hasOwnTitle := read.Adopted(triage.DashboardID)
		if !hasOwnTitle || !labelled || !issue.Open {
			return
		}
		read = adopted
	}
	e := &entry{Issue: issue, page: read, written: written, text: textHash(issue.Title, issue.Body), textSince: issue.UpdatedAt}
	e.Body = "" // the page has it
	if known != nil && known.text == e.text {
		e.textSince = known.textSince
	}
	c.byNumber[issue.Number] = e
	c.byIdentity[read.Record.Identity] = append(c.byIdentity[read.Record.Identity], issue.Number)
}

func (c *issueCache) drop(number int) {
	if e := c.byNumber[number]; e != nil {
		id := e.page.Record.Identity
		c.byIdentity[id] = slices.DeleteFunc(slices.Clone(c.byIdentity[id]), func(n int) bool { return n == number })
		delete(c.byNumber, number)
	}
}

// refresh reads again the issues that a decision about the identity rests on.
func (c *issueCache) refresh(ctx context.Context, id record.Identity) error {
	issues := c.of(id)
	current, _ := triage.Current(issues)
	for _, known := range slices.Backward(issues) { // the current one last, as near to its write as can be
		if !known.Open && known.Number != current.Number {
			continue
		}
		switch issue, err := c.reader.Issue(ctx, known.Number); {
		case errors.Is(err, forge.ErrGone):
			c.drop(known.Number)
		case err != nil:
			return err
		default:
			c.put(issue, false)
		}
	}
	return nil
}

func (c *issueCache) of(id record.Identity) []triage.Issue {
	var issues []triage.Issue
	for _, number := range slices.Sorted(slices.Values(c.byIdentity[id])) {
		e := c.byNumber[number]
		if e.page.Erased && number < slices.Max(c.byIdentity[id]) { // another has taken its place
			continue
		}
		issues = append(issues, triage.Issue{
			Number: number, Open: e.Open, Record: e.page.Record, Approved: e.page.Approvals(),
			Newer: errors.Is(e.page.Problem, record.ErrNewer), Damaged: e.page.IsDamaged(), Mentions: e.page.Mentions,
			ShowsTicked: e.page.ShowsTicked,
		})
	}
	return issues
}

// current returns the current issue of everything but the dashboard.
func (c *issueCache) current() []triage.Issue {
	var issues []triage.Issue
	for id := range c.byIdentity {
		if issue, exists := triage.Current(c.of(id)); exists && id.Kind != record.Dashboard {
			issues = append(issues, issue)
		}
	}
	slices.SortFunc(issues, func(a, b triage.Issue) int { return a.Number - b.Number })
	return issues
}

// pathOf returns the folder that a target's issue names, or "".
func (c *issueCache) pathOf(id record.Identity) string {
	current, _ := triage.Current(c.of(id))
	return current.Record.Report.Path
}
