package main

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/forge"
	"driftbot/internal/issue/pulls"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/lab/userlab"
)

const edgeStack = `
resource "aws_default_vpc" "shop" {}
resource "aws_network_acl" "edge" {
  vpc_id  = aws_default_vpc.shop.id
  tags    = { %s }
  ingress {
    rule_no    = 500
    action     = "allow"
    protocol   = "tcp"
    from_port  = 443
    to_port    = 443
    cidr_block = "0.0.0.0/0"
  }
}
output "acl" { value = aws_network_acl.edge.id }
`

// Both forges follow one checkout and one account, so that the provider's slow steps are taken once.
func TestAPipelineDoesNotUndoAnIncidentsFixSilently(t *testing.T) {
	t.Parallel()
	lab.NeedProviders(t, "aws")
	team := newUser(t, nil)
	cloud := team.startAWS()
	hooks := userlab.NewReceiver(t)
	code := func(tags string) map[string]string {
		return map[string]string{"edge/main.tf": cloud.Provider() + fmt.Sprintf(edgeStack, tags)}
	}
	team.write(code(`Name = "edge"`))
	team.write(map[string]string{".gitignore": ".terraform\n*.tfstate*\nplan*\n", ".driftbot.yaml": "pull_requests: {status: true}\n"})
	team.apply("edge")
	lab.Commit(t, team.dir, "Add the edge")
	team.write(map[string]string{".git/operator.yaml": "notifications: [{kind: webhook, url_env: HOOK_URL}]\n"})
	var bots []*user
	cache := t.TempDir()
	for _, site := range []*Site{Gitea(t), GitHub(t)} {
		u := newUser(t, site)
		u.dir = team.dir
		u.env = cloud.Confine(u.env)
		u.setenv("DRIFTBOT_TOKEN="+site.BotToken(true), "DRIFTBOT_CONFIG="+u.path(".git/operator.yaml"), "HOOK_URL="+hooks.URL+"/"+string(site.Kind),
			"DRIFTBOT_CACHE_DIR="+cache, "DRIFTBOT_INVENTORY=false", "HTTPS_PROXY="+cloud.URL, "TF_DISABLE_PLUGIN_TLS=")
		site.Push(u.dir)
		bots = append(bots, u)
	}

	Try(cloud.Do("ec2", "CreateNetworkAclEntry", map[string]string{
		"NetworkAclId": team.tool("edge", "tofu", "output", "-raw", "acl"),
		"RuleNumber":   "5", "Protocol": "-1", "RuleAction": "deny", "Egress": "false", "CidrBlock": "203.0.113.0/24",
	})).Must(t)
	team.tool(".", "git", "switch", "--quiet", "--create", "team")
	team.write(code(`Name = "edge", Team = "shop"`))
	lab.Commit(t, team.dir, "Name the team")
	team.tool("edge", "sh", "-c", "tofu plan -out plan >/dev/null && tofu show -json plan >plan.json")
	team.tool(".", "git", "switch", "--quiet", "-")
	for _, u := range bots {
		u.driftbot("run", u.dir)
		u.say("snooze 7d edge because keep the block")
		u.site.Git(u.dir, "push", "--quiet", "forge", "team")
		pull := u.site.ProposeBranch(Writer, "team")
		u.driftbot("commands", u.dir)
		contains(t, u.lastWord(pull), "undoes 1 change", "203.0.113.0/24", `"keep the block"`)
		head := strings.TrimSpace(u.tool(".", "git", "rev-parse", "team"))
		Equal(t, "the status", Try(u.site.Repository.Status(t.Context(), head, pulls.StatusName)).Must(t).State, forge.Failure)
		if u.site.Kind == forge.Gitea {
			u.site.RequireStatus(pulls.StatusName)
			contains(t, fmt.Sprint(u.site.TryMerge(pull)), "required status checks")
		}
		contains(t, u.exits(1, "check", u.path("edge/plan.json"), "--name", "edge").stdout, "do not apply", `"keep the block"`)
	}

	t.Log("Somebody goes round all of that.")
	team.tool(".", "git", "merge", "--quiet", "--ff-only", "team")
	team.tool("edge", "tofu", "apply", "plan")
	for _, u := range bots {
		u.site.Push(u.dir)
		u.driftbot("run", u.dir)
		contains(t, u.lastSaid(), "**Undone.**", "203.0.113.0/24", `"keep the block"`)
		sent := strings.Join(hooks.Got("/"+string(u.site.Kind)), "")
		contains(t, sent, `"event":"undone"`)
		lacks(t, sent, `"event":"resolved"`)
		lacks(t, u.issue().Body, "Resolved")
	}
}

func TestAPullRequestThatChangesOnlyAFileThatTheStackReadsIsWarned(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.write(map[string]string{"settings/size": "1"})
	a.change(`resource "terraform_data" "web" { triggers_replace = file("../settings/size") }`)
	a.deploy("tofu")
	a.write(map[string]string{"settings/size": "2"})
	a.publish("Grow it")
	pull := a.site.OpenPullRequest(Writer, "Grow it more", "settings/size")
	a.driftbot("run", a.dir)
	contains(t, a.lastWord(pull), "destroys 1 resource")
}

func TestAStackThatABranchAddsNeedsNoStateToPassTheCheck(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t, GitHub(t))
	u.write(map[string]string{".driftbot.yaml": "defaults: {engine: tofu}\n"})
	lab.Commit(t, u.dir, "Find the stacks")
	u.tool(".", "git", "switch", "--quiet", "--create", "more")
	u.write(map[string]string{"queue/main.tf": twoUnmade})
	lab.Commit(t, u.dir, "Add a stack")
	contains(t, u.driftbot("check", u.dir), "queue: passes")

	t.Log("One that was moved may have left its state behind.")
	u.tool(".", "git", "rm", "--quiet", "-r", "app")
	contains(t, u.exits(1, "check", u.dir).stdout, "queue: do not apply", "allow_empty_state")
}

func TestABranchCannotHaveMoreValuesShownOnItsPullRequest(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t, GitHub(t))
	u.write(map[string]string{"other/main.tf": `resource "terraform_data" "web" { input = { greeting = "good morning" } }`})
	u.apply("other")
	u.tool(".", "git", "switch", "--quiet", "--create", "more")
	u.write(map[string]string{
		".driftbot.yaml": twoStacks + "values: all\n",
		"other/main.tf":  `resource "terraform_data" "web" { input = { greeting = "good night" } }`,
	})
	lab.Commit(t, u.dir, "Show all")
	contains(t, u.driftbot("check", u.dir, "--target", "other"), "good morning")
	pull := u.site.OpenPullRequest(Writer, "Show all", "other/main.tf")
	u.driftbot("check", u.dir, "--target", "other", "--pull", fmt.Sprint(pull))
	lacks(t, u.lastWord(pull), "good morning")
}
