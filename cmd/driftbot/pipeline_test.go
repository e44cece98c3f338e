package main

import (
	"strconv"
	"testing"

	"driftbot/internal/forge"
	"driftbot/internal/lab/forgelab"
)

func TestAPipelineIsRefusedUntilTheOutsideChangeIsReviewed(t *testing.T) {
	const plan = `{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {},
		"resource_drift": [{"address": "aws_autoscaling_group.web", "mode": "managed", "type": "aws_autoscaling_group", "name": "web",
			"change": {"actions": ["update"], "before": {"desired_capacity": 2}, "after": {"desired_capacity": 8}}}],
		"resource_changes": [{"address": "aws_autoscaling_group.web", "mode": "managed", "type": "aws_autoscaling_group", "name": "web",
			"change": {"actions": ["update"], "before": {"desired_capacity": 8}, "after": {"desired_capacity": 2}}}]}`
	each(t, func(t *testing.T, u *user) {
		u.write(map[string]string{"net.json": plan})
		u.sync(u.reportOf("report", u.path("net.json")))
		pull := u.site.OpenPullRequest(forgelab.Writer, "Add a tag", "net/main.tf")
		withToken := func(token string, code int, args ...string) result {
			u.setenv("DRIFTBOT_TOKEN=" + token)
			return u.exits(code, append([]string{"check", u.path("net.json"), "--bot", forgelab.Bot}, args...)...)
		}
		reading := u.site.TokenOf(forgelab.Reader)
		if u.site.Kind == forge.Gitea {
			reading = forgelab.Try(u.site.Gitea.SignIn(forgelab.Reader, "read:issue", "read:repository", "read:user")).Must(t).Token
		}
		contains(t, withToken(reading, 1).stdout, "Not reviewed")
		withToken(u.site.Token, 1, "--pull", strconv.Itoa(pull))
		contains(t, withToken(u.site.Token, 1, "--pull", "1").stderr, "#1 is an issue")

		u.tick(1, "web")
		contains(t, withToken(reading, 0).stdout, "as reviewed")
		withToken(u.site.Token, 0, "--pull", strconv.Itoa(pull))
		comments := forgelab.Try(u.site.Repository.PullComments(t.Context(), pull)).Must(t)
		forgelab.Equal(t, "comments", len(comments), 1)
		contains(t, comments[0].Body, "as reviewed")
	})
}
