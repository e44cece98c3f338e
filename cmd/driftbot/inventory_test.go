package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// These tests search an account on moto, through the real AWS provider.

const (
	accountName   = "inventory:aws:123456789012"
	administrator = "arn:aws:iam::aws:policy/AdministratorAccess"
)

// An account is a user with the default settings, and the front through which everything reaches their cloud.
type account struct {
	*user
	cloud *lab.AWSFront
}

func newAccount(t testing.TB, site *Site) account {
	lab.NeedProviders(t, "aws")
	u := newUser(t, site)
	cloud := u.startAWS().Front()
	t.Cleanup(cloud.Stop)
	u.env = cloud.Confine(u.env)
	u.setenv("DRIFTBOT_INVENTORY=true", "HTTPS_PROXY="+cloud.URL)
	u.write(map[string]string{".gitignore": ".terraform\n.terragrunt-cache\n*.tfstate*\n"})
	return account{u, cloud}
}

// by makes a call such as "iam:CreateUser" as this person, with its parameters in pairs. It returns the first ID in the reply.
func (a account) by(person, call string, pairs ...string) string {
	a.t.Helper()
	parameters := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		parameters[pair[0]] = pair[1]
	}
	service, action, _ := strings.Cut(call, ":")
	reply := Try(a.cloud.As(person).Do(service, action, parameters)).Must(a.t)
	return string(regexp.MustCompile(`\b(vpc|sg|vol)-[0-9a-f]{8,}`).Find(reply))
}

// kms makes a call to that service, and returns the key's ID.
func (a account) kms(action, parameters string) string {
	a.t.Helper()
	_, reply := request(a.t, http.MethodPost, a.cloud.URL, parameters, "Content-Type", "application/x-amz-json-1.1", "X-Amz-Target", "TrentService."+action,
		"Authorization", "AWS4-HMAC-SHA256 Credential=eve/20260101/us-east-1/kms/aws4_request, SignedHeaders=host, Signature=0")
	return regexp.MustCompile(`[0-9a-f-]{36}`).FindString(reply)
}

// searched returns the account's report in a scan, which is empty if it has none.
func (a account) searched(code int, args ...string) drift.Report {
	a.t.Helper()
	var document drift.Document
	printed := a.exits(code, append([]string{"scan", a.dir, "--format", "json"}, args...)...)
	lacks(a.t, printed.stdout+printed.stderr, "canary")
	Must(a.t, json.Unmarshal([]byte(printed.stdout), &document))
	for _, report := range document.Reports {
		if report.Target == accountName {
			return report
		}
	}
	return drift.Report{}
}

func risksOf(items []drift.Item) map[string]drift.Risk {
	risks := map[string]drift.Risk{}
	for _, item := range items {
		risks[item.Address] = item.Risk
	}
	return risks
}

func TestWhatIsInNoStackIsAnIssueUntilItGoes(t *testing.T) {
	t.Parallel()
	lab.Need(t, "terraform", "terragrunt")
	a := newAccount(t, GitHub(t))
	a.write(map[string]string{
		".driftbot.yaml":         "version: 1\ninventory: {owned_elsewhere: {tags: {Team: [\"data-*\"]}}}\ntargets: [{path: people, engine: terraform}, {path: network}]\n",
		"people/main.tf":         a.cloud.Provider() + `resource "aws_iam_user" "ci" { name = "ci" }`,
		"network/main.tf":        a.cloud.Provider() + `resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }` + "\n" + `output "id" { value = aws_vpc.main.id }`,
		"network/terragrunt.hcl": "",
	})
	a.tool("people", "terraform", "init")
	a.tool("people", "terraform", "apply", "-auto-approve")
	a.apply("network")
	vpc := a.tool("network", "tofu", "output", "-raw", "id")
	a.by("eve", "iam:CreateUser", "UserName", "theirs", "Tags.member.1.Key", "Team", "Tags.member.1.Value", "data-lake")
	spare := a.by("eve", "ec2:CreateVpc", "CidrBlock", "10.1.0.0/16")
	a.publish("Add the stacks")
	a.driftbot("run", a.dir)
	Equal(t, "issues for what is only counted", len(a.issues()), 0)
	contains(t, a.only(record.Dashboard).Body, "% in code", "1 `aws_vpc`")
	Equal(t, "lookups for what is only counted", len(a.cloud.Requests("cloudtrail:*")), 0)

	group := a.by("eve", "ec2:CreateSecurityGroup", "GroupName", "debug", "GroupDescription", "password=canary-in-a-group", "VpcId", vpc)
	a.by("oncall", "ec2:AuthorizeSecurityGroupIngress", "GroupId", group, "IpProtocol", "tcp", "FromPort", "22", "ToPort", "22", "CidrIp", "0.0.0.0/0")
	a.by("oncall", "iam:AttachUserPolicy", "UserName", "ci", "PolicyArn", administrator)
	key := a.kms("CreateKey", `{"Policy": "{\"Statement\": [{\"Effect\": \"Allow\", \"Principal\": \"*\", \"Action\": \"kms:*\", \"Resource\": \"*\"}]}"}`)
	a.driftbot("run", a.dir)
	opened := a.issue()
	contains(t, opened.Title, accountName)
	contains(t, opened.Body, "0.0.0.0/0", "`aws_vpc.main` of `network`", "`AttachUserPolicy` by `oncall`", `id = "`+group+`"`,
		"aws iam detach-user-policy --user-name ci --policy-arn "+administrator)
	lacks(t, opened.Body, "canary", "theirs", spare, lab.TrailAddress, lab.TrailKey)

	t.Log("The shard that searches reads the other's state, and a filter searches nothing.")
	Equal(t, "risks", risksOf(a.searched(0, "--shard", "0/5").Observed), map[string]drift.Risk{
		"aws_security_group." + group + "@us-east-1":            drift.Critical,
		"aws_iam_user_policy_attachment.ci/AdministratorAccess": drift.High,
		"aws_kms_key." + key + "@us-east-1":                     drift.Critical,
		"aws_vpc." + spare + "@us-east-1":                       drift.Low,
	})
	Equal(t, "the account under a filter", a.searched(0, "--target", "people").Target, "")

	t.Log("A list that is denied ends no finding, and fails no run. Nobody is asked twice.")
	a.by("oncall", "iam:DetachUserPolicy", "UserName", "ci", "PolicyArn", administrator)
	a.cloud.Deny("iam:ListAttachedUserPolicies", "kms:GetKeyPolicy", "cloudtrail:*")
	asked := len(a.cloud.Requests("cloudtrail:*"))
	a.site.Comment(Writer, opened.Number, "/driftbot adopt "+group)
	a.driftbot("run", a.dir, "--cache-dir", t.TempDir())
	contains(t, a.issue().Body, "AdministratorAccess", "aws_kms_key."+key, "`ListAttachedUserPolicies` is denied", "`AuthorizeSecurityGroupIngress` by `oncall`")
	contains(t, a.lastWord(opened.Number), "copy the import block")
	Equal(t, "lookups", len(a.cloud.Requests("cloudtrail:*")), asked)
	contains(t, a.exits(1, "apply", a.dir, "--issue", fmt.Sprint(opened.Number), "--yes").stderr, "nothing to apply")
	contains(t, a.driftbot("doctor", a.dir), "warn  "+accountName+": aws_iam_user_policy_attachment", "it takes cloudtrail:LookupEvents")
	a.cloud.Deny()

	t.Log("With a state unread, nothing is called unmanaged, and nothing ends.")
	a.by("eve", "ec2:DeleteSecurityGroup", "GroupId", group)
	a.kms("ScheduleKeyDeletion", `{"KeyId": "`+key+`", "PendingWindowInDays": 7}`)
	Must(t, os.Rename(a.path("people/terraform.tfstate"), a.path("away.tfstate")))
	unread := a.searched(1)
	Equal(t, "found with a state unread", risksOf(unread.Observed), map[string]drift.Risk{})
	a.sync(unread)
	Equal(t, "open with a state unread", a.issue().Open, true)
	Must(t, os.Rename(a.path("away.tfstate"), a.path("people/terraform.tfstate")))

	a.site.Comment(Writer, opened.Number, "/driftbot rescan")
	a.driftbot("commands", a.dir)
	Equal(t, "open when all are gone", a.issue().Open, false)
}

func TestAnIgnoreGoesByTheCallerOnAWS(t *testing.T) {
	t.Parallel()
	a := newAccount(t, GitHub(t))
	roles := func(hours int) string {
		return a.cloud.Provider() + fmt.Sprintf(`resource "aws_iam_role" "app" {
  for_each             = { web = 1, jobs = %d }
  name                 = each.key
  max_session_duration = each.value * 3600
  assume_role_policy   = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}`, hours)
	}
	a.write(map[string]string{".driftbot.yaml": "version: 1\nignore: [{by: [\"tuner-*\"], reason: it tunes them}]\n", "app/main.tf": roles(1)})
	a.apply("app")
	a.by("tuner-7", "iam:UpdateRole", "RoleName", "web", "MaxSessionDuration", "7200")
	a.by("eve", "iam:UpdateRole", "RoleName", "jobs", "MaxSessionDuration", "7200")
	a.publish("Add the stacks")
	a.driftbot("run", a.dir)
	contains(t, a.issue().Body, "**1 ", "`UpdateRole` by `eve`", "it tunes them")

	a.site.EditBody(Writer, 1, strings.ReplaceAll(a.issue().Body, "- [ ] ", "- [x] "))
	asked := len(a.cloud.Requests("cloudtrail:*"))
	a.driftbot("apply", a.dir, "--issue", "1", "--yes", "--cache-dir", t.TempDir())
	Equal(t, "lookups by the apply", len(a.cloud.Requests("cloudtrail:*")), asked)
	Equal(t, "open after the apply", a.issue().Open, false)
	for role, seconds := range map[string]string{"web": "7200", "jobs": "3600"} {
		contains(t, string(Try(a.cloud.Do("iam", "GetRole", map[string]string{"RoleName": role})).Must(t)), seconds+"</MaxSessionDuration>")
	}
}
