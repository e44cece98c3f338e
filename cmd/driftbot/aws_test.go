package main

import (
	"strings"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// awsStack declares its rule and its policy apart from their owners, so that no plan removes what is added beside them.
const awsStack = `
resource "aws_security_group" "db" {
  name = "db"
}
resource "aws_vpc_security_group_ingress_rule" "from_app" {
  security_group_id = aws_security_group.db.id
  cidr_ipv4         = "10.0.0.0/16"
  ip_protocol       = "tcp"
  from_port         = 5432
  to_port           = 5432
}
resource "aws_iam_role" "app" {
  name = "app"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}
resource "aws_iam_role_policy_attachment" "read" {
  role       = aws_iam_role.app.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"
}
output "group" {
  value = aws_security_group.db.id
}
`

const anotherTeam = `
resource "aws_iam_role_policy_attachment" "logs" {
  role       = "app"
  policy_arn = "arn:aws:iam::aws:policy/CloudWatchLogsReadOnlyAccess"
}
`

// TestAccessGivenByHandOutlivesAnApply runs OpenTofu with the real AWS provider against moto, and the issue is on Gitea.
// An apply copies what was added by hand into the state, after which the plan shows no trace of a change.
func TestAccessGivenByHandOutlivesAnApply(t *testing.T) {
	t.Parallel()
	lab.NeedProviders(t, "aws")
	u := newUser(t, Gitea(t))
	cloud := u.startAWS()
	const stack = "envs/prod"
	u.write(map[string]string{".gitignore": ".terraform\n", stack + "/main.tf": cloud.Provider() + awsStack})
	u.apply(stack)
	lab.Commit(t, u.dir, "Add the database's group and the application's role")

	port := map[string]string{
		"GroupId":                           strings.TrimSpace(u.tool(stack, "tofu", "output", "-raw", "group")),
		"IpPermissions.1.IpProtocol":        "tcp",
		"IpPermissions.1.FromPort":          "5432",
		"IpPermissions.1.ToPort":            "5432",
		"IpPermissions.1.IpRanges.1.CidrIp": "0.0.0.0/0",
	}
	policy := map[string]string{"RoleName": "app", "PolicyArn": "arn:aws:iam::aws:policy/AdministratorAccess"}
	Try(cloud.Do("ec2", "AuthorizeSecurityGroupIngress", port)).Must(t)
	Try(cloud.Do("iam", "AttachRolePolicy", policy)).Must(t)
	u.driftbot("run", u.dir)
	opened := u.issue()
	contains(t, opened.Body, "aws_security_group.db", "0.0.0.0/0", "5432", "aws_iam_role.app", "AdministratorAccess")

	u.tool(stack, "tofu", "apply", "-auto-approve", "-no-color")
	u.driftbot("run", u.dir)
	Equal(t, "open after the apply", u.issue().Open, true)
	Equal(t, "title after the apply", u.issue().Title, opened.Title)
	contains(t, u.issue().Body, "0.0.0.0/0", "AdministratorAccess")
	Equal(t, "comments after the apply", len(u.botComments(opened.Number)), 0)

	Try(cloud.Do("ec2", "RevokeSecurityGroupIngress", port)).Must(t)
	u.driftbot("run", u.dir)
	Equal(t, "open while the policy is attached", u.issue().Open, true)
	contains(t, u.issue().Body, "AdministratorAccess")

	Try(cloud.Do("iam", "DetachRolePolicy", policy)).Must(t)
	u.driftbot("run", u.dir)
	Equal(t, "open when both are undone", u.issue().Open, false)

	u.write(map[string]string{"teams/search/main.tf": cloud.Provider() + anotherTeam})
	u.apply("teams/search")
	lab.Commit(t, u.dir, "Let the application read the logs")
	u.driftbot("run", u.dir)
	Equal(t, "open for what another stack declares", u.issue().Open, false)
}
