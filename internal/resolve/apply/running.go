package apply

import (
	"regexp"
	"strings"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/text/markdown"
)

// This file tells from an issue's comments which applies have begun and have not reported back.

const keyPrefix = "apply:"

// Key is that of an apply's comment. One that a comment asked for has the same key in every run.
func Key(digest *Digest) string {
	if digest == nil {
		return keyPrefix + "by-hand"
	}
	return keyPrefix + digest.String()
}

// IsRecord reports whether a comment is the one that an apply keeps of itself.
func IsRecord(comment forge.Comment) bool {
	return strings.HasPrefix(page.KeyOf(comment.Body), keyPrefix)
}

// Due adds the time of an apply's next sign of life to its comment.
func Due(text markdown.Text, next time.Time) markdown.Text {
	return text + markdown.Text("\n\n<!-- driftbot:due "+next.UTC().Format(time.RFC3339)+" -->")
}

var dueLine = regexp.MustCompile(`(?m)^<!-- driftbot:due (\S+) -->`)

// Begun is the comment of an apply that has not said how it ended.
type Begun struct {
	forge.Comment
	Due time.Time
}

// Running picks those out of the comments, unless a later apply of their issue has ended.
func Running(comments []forge.Comment) []Begun {
	var running []Begun
	ended := map[int]bool{}
	for at := len(comments) - 1; at >= 0; at-- {
		comment := comments[at]
		if !IsRecord(comment) {
			continue
		}
		line := dueLine.FindStringSubmatch(comment.Body)
		if line == nil {
			ended[comment.Issue] = ended[comment.Issue] || !isRefusal(comment)
			continue
		}
		if due, err := time.Parse(time.RFC3339, line[1]); err == nil && !ended[comment.Issue] {
			running = append(running, Begun{Comment: comment, Due: due})
		}
	}
	return running
}

// Promise ends the reply that starts a workflow.
const Promise = "If it has not after a day, I will say so."

var startedLine = regexp.MustCompile("(?m)^I started .* with the digest `([^`]+)`.*" + Promise)

// Unanswered picks out the bot's replies that started a workflow of which nothing was heard since.
func Unanswered(comments []forge.Comment, bot string) []forge.Comment {
	heard := map[string]bool{}
	for _, comment := range comments {
		heard[page.KeyOf(comment.Body)] = true
	}
	var replies []forge.Comment
	for _, comment := range comments {
		line := startedLine.FindStringSubmatch(comment.Body)
		if line != nil && strings.EqualFold(comment.Author, bot) && !heard[keyPrefix+line[1]] {
			replies = append(replies, comment)
		}
	}
	return replies
}
