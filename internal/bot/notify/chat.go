package notify

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/prose"
)

// This file lays out the messages of Slack and Teams.

// mostLines keeps a bad day to one readable chat message.
const mostLines = 15

type slack struct {
	Text        string `json:"text"`
	Parse       string `json:"parse"`
	UnfurlLinks bool   `json:"unfurl_links"`
}

func slackMessage(notices []Notice) slack {
	var lines []string
	for _, n := range pie.Top(notices, mostLines) {
		words := strings.Join(pie.Map(n.line(), slackSpan), "")
		lines = append(lines, fmt.Sprintf("%s (<%s|#%d>)", words, slackEscape(n.URL), n.Issue))
	}
	if len(notices) > mostLines {
		lines = append(lines, fmt.Sprintf("and %d more", len(notices)-mostLines))
	}
	return slack{Text: strings.Join(lines, "\n"), Parse: "none"}
}

var (
	// Slack has no escape for a backtick, so a character that looks like one stands in.
	slackEscape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "ˋ").Replace
	// slackMarks finds a word that could be read as a style, a mention, an emoji or a link. Only code is safe from that.
	slackMarks = regexp.MustCompile(`\S*(?:[*_~@#]|[:.]\S)\S*`)
)

func slackSpan(span prose.Span) string {
	text := slackEscape(span.Text)
	switch {
	case span.Code:
		return "`" + text + "`"
	case span.Bold && !slackMarks.MatchString(text) && text == strings.TrimSpace(text):
		return "*" + text + "*"
	}
	return slackMarks.ReplaceAllString(text, "`$0`")
}

// element is any part of a Teams message with an Adaptive Card. A TextRun, unlike a TextBlock, is never read as Markdown.
type element struct {
	Type         string    `json:"type,omitempty"`
	Attachments  []element `json:"attachments,omitempty"`
	ContentType  string    `json:"contentType,omitempty"`
	Content      *element  `json:"content,omitempty"`
	Version      string    `json:"version,omitempty"`
	Body         []element `json:"body,omitempty"`
	Inlines      []element `json:"inlines,omitempty"`
	Text         string    `json:"text,omitempty"`
	Weight       string    `json:"weight,omitempty"`
	FontType     string    `json:"fontType,omitempty"`
	SelectAction *element  `json:"selectAction,omitempty"`
	URL          string    `json:"url,omitempty"`
}

func teamsMessage(notices []Notice) element {
	card := element{Type: "AdaptiveCard", Version: "1.4"}
	for _, n := range pie.Top(notices, mostLines) {
		link := element{Type: "TextRun", Text: fmt.Sprint("#", n.Issue), SelectAction: &element{Type: "Action.OpenUrl", URL: n.URL}}
		runs := append(pie.Map(n.line(), teamsRun), teamsRun(prose.Span{Text: " ("}), link, teamsRun(prose.Span{Text: ")"}))
		card.Body = append(card.Body, element{Type: "RichTextBlock", Inlines: runs})
	}
	if len(notices) > mostLines {
		card.Body = append(card.Body, element{Type: "TextBlock", Text: fmt.Sprintf("and %d more", len(notices)-mostLines)})
	}
	return element{Type: "message", Attachments: []element{{ContentType: "application/vnd.microsoft.card.adaptive", Content: &card}}}
}

func teamsRun(span prose.Span) element {
	run := element{Type: "TextRun", Text: span.Text}
	if span.Bold {
		run.Weight = "Bolder"
	}
	if span.Code {
		run.FontType = "Monospace"
	}
	return run
}
