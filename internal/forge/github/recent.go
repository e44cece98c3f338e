package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// maxLag is how long GitHub is given to show a new issue. It states no bound; reports speak of seconds.
const maxLag = 5 * time.Minute

var errNotYetShown = errors.New("GitHub does not show this new issue yet; run again")

// recentIssues holds the issues that were just created, as GitHub returned them.
type recentIssues struct {
	mutex  sync.Mutex
	issues []forge.Issue
	times  []time.Time
}

func (c *recentIssues) add(issue forge.Issue) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.issues, c.times = append(c.issues, issue), append(c.times, time.Now())
}

func (c *recentIssues) all() []forge.Issue {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for len(c.times) > 0 && time.Since(c.times[0]) > maxLag {
		c.issues, c.times = c.issues[1:], c.times[1:]
	}
	return slices.Clone(c.issues)
}

// checkAuthor fails if an issue came back under an unexpected name. Such an issue would never be
// found again, and every run would open it anew.
func (c *recentIssues) checkAuthor(login string) error {
	for _, issue := range c.all() {
		if !strings.EqualFold(issue.Author, login) {
			return fmt.Errorf("the token wrote %s as %s, not as %s, so the next run would not find it; set DRIFTBOT_LOGIN to %[2]s",
				issue.URL, issue.Author, login)
		}
	}
	return nil
}

// createdButUnlisted returns the recent issues that a list lacks and that still exist.
func (r *repository) createdButUnlisted(ctx context.Context, listed []forge.Issue) ([]forge.Issue, error) {
	var issues []forge.Issue
	for _, recent := range r.created.all() {
		if includes(listed, recent.Number) {
			continue
		}
		switch issue, err := r.Issue(ctx, recent.Number); {
		case err == nil:
			issues = append(issues, issue)
		case errors.Is(err, errNotYetShown):
			issues = append(issues, recent)
		case !errors.Is(err, forge.ErrGone):
			return nil, err
		}
	}
	return issues, nil
}

// explainIssue is explain, except that a 404 for a recent issue is lag: a deleted one answers 410.
func (r *repository) explainIssue(ctx context.Context, err error, doing string, number int) error {
	lagging := rest.HasStatus(err, http.StatusNotFound) && includes(r.created.all(), number)
	if err = r.explain(ctx, err, doing, int64(number)); lagging && errors.Is(err, forge.ErrGone) {
		return rest.Wrap(errNotYetShown, "%s %d of %s", doing, number, r.info.Name)
	}
	return err
}

func includes(issues []forge.Issue, number int) bool {
	return slices.ContainsFunc(issues, func(issue forge.Issue) bool { return issue.Number == number })
}
