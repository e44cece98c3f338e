package check_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/drift"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func TestMain(m *testing.M) { Main(m) }

const target = "stacks/net"

// A plan has one resource: as the state recorded it, as it is, and as the code wants it.
type plan struct {
	stored, live, code string
	// more holds further members of the change, and top those of the plan.
	more, top string
	// kind, if set, is its type.
	kind string
}

// group has this size, and these further attributes.
func group(size int, more ...string) string {
	text := fmt.Sprintf(`{"name": "web", "desired_capacity": %d`, size)
	for _, attribute := range more {
		text += ", " + attribute
	}
	return text + "}"
}

const tag = `"tags": {"team": "shop"}`

var (
	// scaledUp is what the bot finds after an incident, and tagged what a pull request then plans.
	scaledUp = plan{stored: group(2), live: group(8), code: group(2)}
	tagged   = plan{stored: group(2), live: group(8), code: group(2, tag)}
	onlyTag  = plan{stored: group(2), live: group(2), code: group(2, tag)}
	adopted  = plan{stored: group(2), live: group(8), code: group(8, tag)}
	// refreshed is tagged after `apply -refresh-only`.
	refreshed = plan{stored: group(8), live: group(8), code: group(2, tag)}
)

func (p plan) json() string {
	const resource = `{"address": "aws_autoscaling_group.web", "mode": "managed", "type": "aws_autoscaling_group", "name": "web",
		%s "change": {"actions": [%q], "before": %s, "after": %s}}`
	const usual = "aws_autoscaling_group"
	action := "update"
	switch {
	case p.code == "null":
		action = "delete"
	case p.live == "null":
		action = "create"
	}
	outside := ""
	if p.live == "null" && p.stored != "null" {
		outside = fmt.Sprintf(resource, "", "delete", p.stored, p.live)
	} else if p.stored != p.live {
		outside = fmt.Sprintf(resource, "", "update", p.stored, p.live)
	}
	text := fmt.Sprintf(`{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, %s "resource_drift": [%s], "resource_changes": [%s]}`,
		p.top, outside, fmt.Sprintf(resource, p.more, action, p.live, p.code))
	return strings.ReplaceAll(text, usual, cmp.Or(p.kind, usual))
}

// sweep has the bot file the plan as the target's.
func sweep(u *User, p plan) {
	u.T.Helper()
	u.Stdin = p.json()
	u.Stdin = u.Driftbot("report", "-", "--name", target, "--format", "json")
	u.Driftbot("sync", "-")
}

// decide sweeps, and gives a command on the issue.
func decide(u *User, p plan, command string) {
	u.T.Helper()
	sweep(u, p)
	u.Say(command)
	sweep(u, p)
}

// checks runs the command on a plan, and returns all that it printed.
func checks(u *User, code int, p plan, args ...string) string {
	u.T.Helper()
	u.Stdin = p.json()
	outcome := u.Exits(code, append([]string{"check", "-", "--name", target}, args...)...)
	return outcome.Stdout + outcome.Stderr
}

type judged struct {
	Change []drift.Item
	Drift  []struct {
		drift.Item
		Standing, Reason string
	}
}

func judge(u *User, code int, p plan) judged {
	u.T.Helper()
	u.Stdin = p.json()
	var document struct{ Targets []judged }
	Must(u.T, json.Unmarshal([]byte(u.Exits(code, "check", "-", "--name", target, "--format", "json").Stdout), &document))
	return document.Targets[0]
}

func pullComments(u *User, pull int) []string {
	var bodies []string
	for _, comment := range Try(u.Site.Repository.PullComments(u.T.Context(), pull)).Must(u.T) {
		bodies = append(bodies, comment.Body)
	}
	return bodies
}
