package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/issue/verdict"
)

// This file finds the bot's issues with a token that need not be the bot's.

// readIssues returns each target's current issue. That may be a closed one, which still holds its ignores.
func (c *checker) readIssues(ctx context.Context) (map[string]verdict.Issue, error) {
	author, err := c.findBot(ctx)
	if err != nil {
		return nil, unreadable(err)
	}
	listed, err := c.bot.Reader.IssuesBy(ctx, author, triage.DefaultLabel)
	if err != nil {
		return nil, unreadable(err)
	}
	if !slices.ContainsFunc(listed, hasMarker) {
		if err := c.checkNoneWasMissed(ctx, author); err != nil {
			return nil, unreadable(err)
		}
	}
	byTarget := map[string][]triage.Issue{}
	pages := map[int]page.Page{}
	for _, issue := range listed {
		read := page.Read(issue.Title, issue.Body)
		if errors.Is(read.Problem, record.ErrNone) || read.Record.Kind != record.Target {
			continue
		}
		pages[issue.Number] = read
		byTarget[read.Record.Key] = append(byTarget[read.Record.Key], triage.Issue{
			Number: issue.Number, Open: issue.Open, Record: read.Record, Newer: errors.Is(read.Problem, record.ErrNewer), Damaged: read.IsDamaged(),
		})
	}
	issues := map[string]verdict.Issue{}
	for target, all := range byTarget {
		if current, exists := triage.Current(all); exists {
			read := pages[current.Number]
			issues[target] = verdict.Issue{Number: current.Number, Record: read.Record, Approved: read.Approvals(), Problem: read.Problem}
		}
	}
	return issues, nil
}

// findBot names the account whose issues count. Anybody can write a look-alike and tick its boxes, so in doubt it fails.
func (c *checker) findBot(ctx context.Context) (string, error) {
	if c.order.Bot != "" {
		return c.order.Bot, nil
	}
	reader := c.bot.Reader
	authors, err := c.openAuthors(ctx)
	if err != nil {
		return "", err
	}
	var trusted, doubtful []string
	for _, author := range authors {
		if strings.EqualFold(author, reader.Login()) || strings.HasSuffix(author, "[bot]") { // only an administrator installs an app
			trusted = append(trusted, author)
			continue
		}
		switch writes, err := reader.CanWrite(ctx, author); {
		case errors.Is(err, forge.ErrCannotTell):
			doubtful = append(doubtful, author)
		case err != nil:
			return "", err
		case writes:
			trusted = append(trusted, author)
		}
	}
	switch {
	case len(trusted) == 1:
		return trusted[0], nil
	case len(trusted)+len(doubtful) == 0:
		return reader.Login(), nil
	}
	return "", fmt.Errorf("it is not known which account is driftbot's; name it with --bot (open issues like its own are by %s)",
		strings.Join(slices.Concat(trusted, doubtful), ", "))
}

// checkNoneWasMissed keeps a misspelt --bot from passing for a repository that has no drift.
func (c *checker) checkNoneWasMissed(ctx context.Context, author string) error {
	if c.order.Bot == "" {
		c.Log.Warn("found no issue of driftbot's; if its issues are all closed, name its account with --bot, since they may hold ignores")
		return nil
	}
	others, err := c.openAuthors(ctx)
	if err != nil || len(others) == 0 {
		return err
	}
	return fmt.Errorf("%s has written none of driftbot's issues, and %s has; correct --bot", author, strings.Join(others, ", "))
}

// openAuthors lists those who wrote an open issue with a marker.
func (c *checker) openAuthors(ctx context.Context) ([]string, error) {
	open, err := c.bot.Reader.OpenIssues(ctx)
	var authors []string
	for _, issue := range open {
		if hasMarker(issue) {
			authors = append(authors, issue.Author)
		}
	}
	return drift.SortedSet(authors), err
}

func hasMarker(issue forge.Issue) bool {
	_, err := record.Find(issue.Title, issue.Body)
	return !errors.Is(err, record.ErrNone)
}
