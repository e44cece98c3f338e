package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// publish commits the user's folder and pushes it.
func (u *user) publish(subject string) {
	u.t.Helper()
	lab.Commit(u.t, u.dir, subject)
	u.site.Push(u.dir)
}

func (u *user) read(name string) string { return string(Try(os.ReadFile(u.path(name))).Must(u.t)) }

// ask gives a command as a writer, has it answered, and returns the reply.
func (u *user) ask(number int, command string) string {
	u.t.Helper()
	u.site.Comment(Writer, number, command)
	u.driftbot("commands", u.dir)
	return u.lastWord(number)
}

// mergeAdoption has the issue's addresses adopted, merges that, and returns the lines that the pull request changed.
func (u *user) mergeAdoption(addresses string) []string {
	u.t.Helper()
	u.setenv("DRIFTBOT_TOKEN=" + u.site.BotToken(true))
	issue := u.issue()
	reply := u.ask(issue.Number, "/driftbot adopt "+addresses)
	contains(u.t, reply, "I opened #")
	pulls := u.site.Pulls()
	pull := pulls[len(pulls)-1]
	contains(u.t, pull.Body, fmt.Sprintf("#%d", issue.Number), "nothing new appears")
	lacks(u.t, reply+pull.Body, "CANARY")
	u.site.Merge(pull.Number)
	Equal(u.t, "open before a scan has seen the merge", u.issue().Open, true)
	u.site.Git(u.dir, "pull", "--quiet", "forge", "main")
	lines := strings.Split(u.tool(".", "git", "diff", "--unified=0", "ORIG_HEAD", "HEAD"), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return !strings.HasPrefix(line, "+ ") && !strings.HasPrefix(line, "- ") })
}

const fourGroups = `
resource "aws_security_group" "bastion" {
  name = "bastion"
  ingress {
    from_port   = 22
    to_port     = 22
    protocol    = "tcp"
    cidr_blocks = ["198.51.100.0/24"]
  }
}

resource "aws_security_group" "web" {
  name = "web"
  dynamic "ingress" {
    for_each = [80, 443]
    content {
      from_port   = ingress.value
      to_port     = ingress.value
      protocol    = "tcp"
      cidr_blocks = ["10.0.0.0/8"]
    }
  }
}

resource "aws_security_group" "db" {
  name = "db"
}

resource "aws_security_group" "legacy" {
  name = "legacy"
  ingress {
    from_port   = 21
    to_port     = 21
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }
}
`

func TestPortsOpenedByHandAreAdopted(t *testing.T) {
	t.Parallel()
	lab.NeedProviders(t, "aws")
	u := newUser(t, GitHub(t))
	cloud := u.startAWS()
	u.write(map[string]string{".gitignore": ".terraform\n*.tfstate*\n", "net/main.tf": cloud.Provider() + fourGroups})
	u.apply("net")
	u.publish("Add the groups")
	open := func(group, port, why string) {
		Try(cloud.Do("ec2", "AuthorizeSecurityGroupIngress", map[string]string{
			"GroupName": group, "IpPermissions.1.IpProtocol": "tcp", "IpPermissions.1.FromPort": port, "IpPermissions.1.ToPort": port,
			"IpPermissions.1.IpRanges.1.CidrIp": "0.0.0.0/0", "IpPermissions.1.IpRanges.1.Description": why,
		})).Must(t)
	}

	open("bastion", "3389", "INC-4711")
	for _, step := range []struct{ verb, group, port string }{{"Revoke", "web", "80"}, {"Authorize", "web", "8080"}, {"Revoke", "legacy", "21"}} {
		Try(cloud.Do("ec2", step.verb+"SecurityGroupIngress", map[string]string{
			"GroupName": step.group, "IpPermissions.1.IpProtocol": "tcp", "IpPermissions.1.FromPort": step.port, "IpPermissions.1.ToPort": step.port,
			"IpPermissions.1.IpRanges.1.CidrIp": "10.0.0.0/8",
		})).Must(t)
	}
	u.driftbot("run", u.dir)
	contains(t, strings.Join(u.mergeAdoption("aws_security_group.*"), "\n"), "+    for_each = [8080, 443]", "+  ingress {", "+    from_port   = 3389", `+    description = "INC-4711"`, "ingress = []")
	contains(t, u.site.Pulls()[0].Body, "**Merging keeps this as it is**", "> - `aws_security_group.bastion`: ")
	u.driftbot("run", u.dir)
	Equal(t, "open after the merge, which the state has not heard of", u.issue().Open, false)

	t.Log("A rule that no code declares is imported, unless something of it is hidden.")
	open("db", "5432", "")
	open("db", "6379", "the password is CANARY_in_a_rule")
	adopted := u.exits(0, "adopt", u.dir)
	contains(t, adopted.stdout, `+resource "aws_security_group_rule" "db_ingress_5432" {`, "+import {", "_ingress_tcp_5432_5432_0.0.0.0/0")
	contains(t, adopted.stderr, "to record aws_security_group_rule.db_ingress_5432", "not adopted: aws_security_group.db: The live value of ingress is hidden")
	lacks(t, adopted.stdout+adopted.stderr, "CANARY", "6379")
}

const threeFiles = `resource "local_file" "motd" {
  filename = "live/motd"
  content  = "CANARY_in_a_removed_block"
}

resource "local_file" "site" {
  filename = "live/site"
  content  = "listen 80"
}

resource "terraform_data" "old" {
  input = 1 # the old login was CANARY2
}
`

func TestAdoptingAtTheCommandLine(t *testing.T) {
	t.Parallel()
	lab.Need(t, "tofu")
	lab.NeedProviders(t, "local")
	u := newUser(t, nil)
	u.write(map[string]string{"app/main.tf": threeFiles})
	u.apply("app")
	renamed := "\ufeff" + strings.Replace(threeFiles, `"old"`, `"new"`, 1)
	u.write(map[string]string{"app/main.tf": renamed, "app/live/site": "listen 8080"})
	Must(t, os.Remove(u.path("app/live/motd")))

	printed := u.exits(0, "adopt", u.dir)
	contains(t, printed.stdout, `resource "local_file" "motd" {`, "+moved {", "+  from = terraform_data.old", "+  to   = terraform_data.new")
	contains(t, printed.stderr, "not adopted: local_file.site: Its file was edited", "does not apply as it is printed")
	lacks(t, printed.stdout+printed.stderr, "CANARY")
	Equal(t, "the file without --write", u.read("app/main.tf"), renamed)

	contains(t, u.exits(1, "adopt", u.dir, "local_file.nothing").stderr, "no finding matches local_file.nothing")
	u.driftbot("adopt", u.dir, "local_file.motd", "--write")
	_, rest, _ := strings.Cut(renamed, "}\n\n")
	Equal(t, "the file", u.read("app/main.tf"), "\ufeff"+rest)
}

func TestWhatIsSharedIsNotAdopted(t *testing.T) {
	t.Parallel()
	lab.Need(t, "tofu")
	lab.NeedProviders(t, "local")
	u := newUser(t, nil)
	u.write(map[string]string{
		"modules/file/main.tf": `resource "local_file" "motd" {` + "\n" + `filename = "live/motd"` + "\n" + `content = "hi"` + "\n}\n",
		"prod/main.tf":         moduleBlock("file", "../modules/file"),
		"staging/main.tf":      moduleBlock("file", "../modules/file"),
		"names/main.tf": `locals { names = toset(["a", "b"]) }` + "\n" + `resource "local_file" "each" {` + "\n" + "for_each = local.names\n" +
			`filename = "live/${each.key}"` + "\n" + `content = "hi"` + "\n}\n" + `output "count" { value = length(local.names) }` + "\n",
	})
	lab.Commit(t, u.dir, "Add the stacks")
	u.apply("prod")
	u.apply("names")
	Must(t, errors.Join(os.Remove(u.path("prod/live/motd")), os.Remove(u.path("names/live/b"))))

	other := u.exits(1, "adopt", u.path("prod"))
	contains(t, other.stderr, "modules/file/main.tf:1 is also that of staging")
	proved := u.exits(1, "adopt", u.path("names"))
	contains(t, proved.stderr, "the plan also changes output.count")
	Equal(t, "patches", other.stdout+proved.stdout, "")
}

func TestAnAdoptionGoesThroughFetchScanAndSync(t *testing.T) {
	t.Parallel()
	lab.Need(t, "terraform")
	o := newOperator(t, GitHub(t))
	source := "source/" + o.site.Repo
	code := "resource \"terraform_data\" \"old\" {\n  input = \"CANARY_beside_the_edit\"\n}\n"
	o.write(map[string]string{source + "/app/main.tf": code})
	o.tool(source+"/app", "terraform", "apply", "-auto-approve")
	renamed := strings.Replace(code, "old", "new", 1)
	o.push(o.site.Repo, map[string]string{"app/main.tf": renamed, ".driftbot.yaml": "defaults: {engine: terraform}\n"})
	o.driftbot("run")

	o.site.Comment(Writer, 1, "/driftbot adopt terraform_data.old")
	o.fetchAndScan("--for-commands")
	lacks(t, o.read("report.json"), "CANARY")
	o.driftbot("sync", o.path("report.json"))
	contains(t, o.lastWord(1), "I opened #", "to record `terraform_data.new`")
	o.site.Git(o.path(source), "pull", "--quiet", "forge", o.site.Pulls()[0].Head.Ref)
	Equal(t, "the code", o.read(source+"/app/main.tf"), renamed+"\nmoved {\n  from = terraform_data.old\n  to   = terraform_data.new\n}\n")
}
