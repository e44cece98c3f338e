// Package notify announces opened, riskier and resolved drift to Slack, Microsoft Teams or any JSON webhook.
//
// A message holds only what the issue's title does, as plain text that can
// mention nobody. A webhook's URL is a credential, and no error repeats it.
package notify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"driftbot/internal/bot"
	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/issue/triage"
	"driftbot/internal/text/prose"
)

// Notice is one announcement. It is also the plain webhook's body, a stored format.
type Notice struct {
	Version    int             `json:"version"`
	Event      config.Occasion `json:"event"`
	Repository string          `json:"repository"`
	Target     string          `json:"target"`
	Risk       drift.Risk      `json:"risk"`
	Title      string          `json:"title"`
	Issue      int             `json:"issue"`
	URL        string          `json:"url"`

	// words, if set, say more than the event does.
	words string
}

// Notices picks out what is worth announcing.
func Notices(repository string, done []bot.Done) []Notice {
	var notices []Notice
	for _, d := range done {
		if d.Alarm == "" || !d.Writes() {
			continue
		}
		n := Notice{Version: 1, Event: config.RiskRaised, Repository: repository, Target: d.Subject(), Risk: d.Alarm, Title: d.Title, Issue: d.Number, URL: d.URL}
		switch {
		case d.Verb == triage.Open, d.Verb == triage.Reopen:
			n.Event = config.Opened
		case d.Record.Closed != nil:
			n.Event = config.Resolved
		case d.Record.Failure != nil:
			n.words = "Cannot scan"
		case !d.RiskRose:
			n.words = "More drift"
		}
		notices = append(notices, n)
	}
	return notices
}

// Channel is one place to announce to.
type Channel struct {
	config.Notification
	URL string
}

// mostLines keeps a bad day to one readable chat message.
const mostLines = 15

// Send announces the notices that the channel wants: to a chat in one message, to a webhook one by one.
func (c Channel) Send(ctx context.Context, notices []Notice) error {
	notices = slices.DeleteFunc(slices.Clone(notices), func(n Notice) bool {
		return n.Risk.Rank() < c.MinRisk.Rank() || len(c.Events) > 0 && !slices.Contains(c.Events, n.Event)
	})
	switch {
	case len(notices) == 0:
		return nil
	case c.Kind == config.Slack:
		return post(ctx, c, slackMessage(notices))
	case c.Kind == config.Teams:
		return post(ctx, c, teamsMessage(notices))
	}
	for _, notice := range notices {
		if err := post(ctx, c, notice); err != nil {
			return err
		}
	}
	return nil
}

func (n Notice) lead() string {
	words := map[config.Occasion]string{config.Opened: "Opened", config.RiskRaised: "Risk raised", config.Resolved: "Resolved"}
	return fmt.Sprintf("%s in %s (%s risk): ", cmp.Or(n.words, words[n.Event]), n.Repository, n.Risk)
}

type slack struct {
	Text        string `json:"text"`
	UnfurlLinks bool   `json:"unfurl_links"`
}

func slackMessage(notices []Notice) slack {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	var lines []string
	for _, n := range notices[:min(len(notices), mostLines)] {
		lines = append(lines, escape(n.lead())+"<"+escape(n.URL)+"|"+escape(prose.OneLine(n.Title))+">")
	}
	if len(notices) > mostLines {
		lines = append(lines, fmt.Sprintf("and %d more", len(notices)-mostLines))
	}
	return slack{Text: strings.Join(lines, "\n")}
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
	SelectAction *element  `json:"selectAction,omitempty"`
	URL          string    `json:"url,omitempty"`
}

func teamsMessage(notices []Notice) element {
	card := element{Type: "AdaptiveCard", Version: "1.4"}
	for _, n := range notices[:min(len(notices), mostLines)] {
		card.Body = append(card.Body, element{Type: "RichTextBlock", Inlines: []element{
			{Type: "TextRun", Text: n.lead()},
			{Type: "TextRun", Text: n.Title, SelectAction: &element{Type: "Action.OpenUrl", URL: n.URL}},
		}})
	}
	if len(notices) > mostLines {
		card.Body = append(card.Body, element{Type: "TextBlock", Text: fmt.Sprintf("and %d more", len(notices)-mostLines)})
	}
	return element{Type: "message", Attachments: []element{{ContentType: "application/vnd.microsoft.card.adaptive", Content: &card}}}
}

func post[T slack | element | Notice](ctx context.Context, c Channel, message T) error {
	const timeout = 15 * time.Second
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL, bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("the %s notification's URL is malformed", c.Kind)
	}
	request.Header.Set("Content-Type", "application/json")
	// A redirect would turn the POST into a GET that delivers nothing and succeeds.
	client := http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil { // the outermost error holds the URL
		return fmt.Errorf("cannot send the %s notification: %w", c.Kind, errors.Unwrap(err))
	}
	_ = response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the %s webhook answered %s; check its URL", c.Kind, response.Status)
	}
	return nil
}
