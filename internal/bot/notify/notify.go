// Package notify announces opened, riskier, neglected, undone and resolved drift to Slack, Microsoft Teams or any JSON webhook.
//
// A message holds only what the issue shows, and no foreign text in it can
// mention anyone or become markup. A webhook's URL is a credential, and no error repeats it.
package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/config"
	"driftbot/internal/drift"
)

// Channel is one place to announce to.
type Channel struct {
	config.Notification
	URL string
}

// Wants reports whether the notice passes every filter of the channel.
func (c Channel) Wants(n Notice) bool {
	isOfRepository := func(glob string) bool {
		return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(n.Repository))
	}
	takes := drift.Share{Filters: c.Targets}.Selects
	return n.Risk.Rank() >= c.MinRisk.Rank() &&
		(len(c.Events) == 0 || slices.Contains(c.Events, n.Event)) &&
		(len(c.Repositories) == 0 || slices.ContainsFunc(c.Repositories, isOfRepository)) &&
		(len(c.Targets) == 0 || slices.ContainsFunc(n.targets, takes)) && !slices.ContainsFunc(n.unless, takes)
}

// Send announces the notices that the channel wants: to a chat in one message, to a webhook one by one.
func (c Channel) Send(ctx context.Context, notices []Notice) error {
	notices = pie.Filter(notices, c.Wants)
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
