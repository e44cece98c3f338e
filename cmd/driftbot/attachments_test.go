package main

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// fightingStack declares a rule, a route and a policy beside a list that lacks them.
const fightingStack = `
resource "aws_vpc" "a" {
  cidr_block = "10.0.0.0/16"
}
resource "aws_security_group" "mixed" {
  name   = "mixed"
  vpc_id = aws_vpc.a.id
  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }
}
resource "aws_security_group_rule" "db" {
  security_group_id = aws_security_group.mixed.id
  type              = "ingress"
  from_port         = 5432
  to_port           = 5432
  protocol          = "tcp"
  cidr_blocks       = ["10.1.0.0/16"]
}
resource "aws_internet_gateway" "a" {
  vpc_id = aws_vpc.a.id
}
resource "aws_route_table" "mixed" {
  vpc_id = aws_vpc.a.id
  route {
    cidr_block = "192.0.2.0/24"
    gateway_id = aws_internet_gateway.a.id
  }
}
resource "aws_route" "partner" {
  route_table_id         = aws_route_table.mixed.id
  destination_cidr_block = "198.51.100.0/24"
  gateway_id             = aws_internet_gateway.a.id
}
resource "aws_iam_role" "mixed" {
  name                = "mixed"
  managed_policy_arns = ["arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"]
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}
resource "aws_iam_role_policy_attachment" "logs" {
  role       = aws_iam_role.mixed.name
  policy_arn = "arn:aws:iam::aws:policy/CloudWatchLogsReadOnlyAccess"
}
resource "aws_security_group" "web" {
  name    = "web"
  ingress = []
}
output "web" {
  value = aws_security_group.web.id
}
`

// judged scans, and returns each item's cause, risk and notes by its address.
func (u *user) judged() map[string]string {
	items := map[string]string{}
	for _, item := range parseReport(u.t, u.driftbot("scan", u.dir, "--format", "json")).Reports[0].Items {
		items[item.Address] = fmt.Sprintf("%s, %s.", item.Cause, item.Risk)
		for _, note := range item.Notes {
			items[item.Address] += " " + string(note.Text)
		}
	}
	return items
}

func TestDeclarationsThatFightAreNoOutsideChange(t *testing.T) {
	t.Parallel()
	lab.NeedProviders(t, "aws")
	u := newUser(t, nil)
	cloud := u.startAWS()
	u.write(map[string]string{".gitignore": ".terraform\n", "app/main.tf": cloud.Provider() + fightingStack})
	u.apply("app")
	lab.Commit(t, u.dir, "Add the stack")
	rivals := map[string]string{
		"aws_security_group.mixed": "aws_security_group_rule.db",
		"aws_route_table.mixed":    "aws_route.partner",
		"aws_iam_role.mixed":       "aws_iam_role_policy_attachment.logs",
	}

	items := u.judged()
	for holder, part := range rivals {
		contains(t, items[holder], "perpetual, ", "**fights with `"+part+"`**")
	}

	u.tool("app", "tofu", "apply", "-auto-approve", "-no-color")
	Try(cloud.Do("ec2", "AuthorizeSecurityGroupIngress", map[string]string{
		"GroupId":                           strings.TrimSpace(u.tool("app", "tofu", "output", "-raw", "web")),
		"IpPermissions.1.IpProtocol":        "tcp",
		"IpPermissions.1.FromPort":          "22",
		"IpPermissions.1.ToPort":            "22",
		"IpPermissions.1.IpRanges.1.CidrIp": "0.0.0.0/0",
	})).Must(t)
	items = u.judged()
	for holder, part := range rivals {
		contains(t, items[part], "perpetual, ", "**fights with `"+holder+"`**")
	}
	contains(t, items["aws_security_group.web"], "outside, critical.")
	u.try("adopt", u.dir, "--write")
	contains(t, u.read("app/main.tf"), `"aws_security_group_rule" "db"`, `"aws_route" "partner"`, `"aws_iam_role_policy_attachment" "logs"`)

	u.write(map[string]string{"app/main.tf": cloud.Provider() + fightingStack})
	u.tool("app", "tofu", "apply", "-refresh-only", "-auto-approve", "-no-color")
	contains(t, u.judged()["aws_security_group.web"], "critical.", "**open to the whole internet** now")
}

// queuesStack takes a tag for the queue, which puts off reading the documents, and more actions for one of them.
const queuesStack = `
resource "aws_sqs_queue" "a" {
  name = "a"
  tags = { team = %q }
}
data "aws_iam_policy_document" "send" {
  for_each = { same = [], wider = %s }
  statement {
    actions   = concat(["sqs:SendMessage"], each.value)
    resources = [aws_sqs_queue.a.arn]
    condition {
      test     = "StringEquals"
      variable = "aws:PrincipalTag/team"
      values   = ["&{aws:ResourceTag/team}"]
    }
  }
}
resource "aws_iam_policy" "send" {
  for_each = toset(["same", "wider"])
  name     = each.key
  policy   = data.aws_iam_policy_document.send[each.key].json
}
`

const newAttachments = `
resource "aws_iam_policy" "all" {
  name   = "all"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "*", Resource = "*" }] })
}
locals {
  all = aws_iam_policy.all.arn
}
resource "aws_iam_user_policy_attachment" "all" {
  user       = "ann"
  policy_arn = local.all
}
resource "aws_security_group" "wide" {
  name = "wide"
}
resource "aws_vpc_security_group_ingress_rule" "ssh" {
  security_group_id = aws_security_group.wide.id
  cidr_ipv4         = "0.0.0.0/0"
  ip_protocol       = "tcp"
  from_port         = 22
  to_port           = 22
}
resource "aws_network_interface" "a" {
  subnet_id       = "subnet-0123abcd"
  security_groups = [aws_security_group.wide.id]
}
resource "aws_sqs_queue" "new" {
  name = "new"
}
data "aws_iam_policy_document" "anyone" {
  statement {
    actions   = ["sqs:ReceiveMessage"]
    resources = [aws_sqs_queue.new.arn]
    principals {
      type        = "*"
      identifiers = ["*"]
    }
  }
}
resource "aws_sqs_queue_policy" "new" {
  queue_url = aws_sqs_queue.new.id
  policy    = data.aws_iam_policy_document.anyone.json
}
`

func TestWhatIsKnownAfterApplyIsJudgedByItsSource(t *testing.T) {
	t.Parallel()
	lab.NeedProviders(t, "aws")
	u := newUser(t, nil)
	cloud := u.startAWS()
	u.write(map[string]string{".gitignore": ".terraform\n", "app/main.tf": cloud.Provider() + fmt.Sprintf(queuesStack, "shop", "[]")})
	u.apply("app")
	u.write(map[string]string{"app/main.tf": cloud.Provider() + fmt.Sprintf(queuesStack, "pay", `["sqs:PurgeQueue"]`) + newAttachments})
	lab.Commit(t, u.dir, "Add the stack")

	items := u.judged()
	Equal(t, "the same access", items[`aws_iam_policy.send["same"]`], "code, low.")
	contains(t, items[`aws_iam_policy.send["wider"]`], "medium.", "**widens access**")
	contains(t, items["aws_iam_user_policy_attachment.all"], "high.", "(`*` on `*`) through `aws_iam_policy.all`")
	contains(t, items["aws_network_interface.a"], "high.", "`aws_vpc_security_group_ingress_rule.ssh` admits port `22`")
	contains(t, items["aws_sqs_queue_policy.new"], "high.", "**anyone** (`*`) `sqs:ReceiveMessage`")
}
