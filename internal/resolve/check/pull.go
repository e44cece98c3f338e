package check

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/bot"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/verdict"
	"driftbot/internal/render"
	"driftbot/internal/text/markdown"
)

// This file keeps one comment for each target on a pull request.

const keyPrefix = "check:"

var pullAddress = regexp.MustCompile(`/pulls?/\d+$`)

// Post brings the pull request's comments up to date. One that would read the same is not written.
func (r Result) Post(ctx context.Context, pull int) error {
	// Issues and pull requests share their numbers and their comments.
	found, err := r.bot.Reader.Issue(ctx, pull)
	if err != nil {
		return err
	}
	if !pullAddress.MatchString(found.URL) {
		return fmt.Errorf("#%d is an issue; give --pull the number of a pull request", pull)
	}
	var problems []error
	keep := func(target string, text markdown.Text) {
		comment := bot.PullComment{Pull: pull, Key: keyPrefix + url.QueryEscape(target), Text: text}
		_, _, err := comment.Keep(ctx, r.bot.Reader, r.bot.Writer)
		problems = append(problems, err)
	}
	for _, v := range r.Verdicts {
		keep(v.Report.Target, render.VerdictMarkdown(v, r.bot.Engines))
	}
	untouched, err := r.untouched(ctx, pull)
	for _, target := range untouched {
		keep(target, render.Untouched(target))
	}
	return errors.Join(append(problems, err)...)
}

// untouched names the targets that have a comment from an earlier push, and that the branch has stopped touching.
func (r Result) untouched(ctx context.Context, pull int) ([]string, error) {
	if r.isUntouched == nil {
		return nil, nil
	}
	comments, err := r.bot.Reader.PullComments(ctx, pull)
	var targets []string
	for _, comment := range comments {
		escaped, isCheck := strings.CutPrefix(page.KeyOf(comment.Body), keyPrefix)
		target, _ := url.QueryUnescape(escaped) // what cannot be read names no target
		isJudged := slices.ContainsFunc(r.Verdicts, func(v verdict.Verdict) bool { return v.Report.Target == target })
		if isCheck && strings.EqualFold(comment.Author, r.bot.Reader.Login()) && !isJudged && r.isUntouched(target) {
			targets = append(targets, target)
		}
	}
	return targets, err
}
