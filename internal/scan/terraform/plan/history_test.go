package plan_test

import (
	"net/url"
	"strings"
	"testing"

	"driftbot/internal/drift/redact"
)

func TestTheHistoryLinkHasANameThatAWSKnows(t *testing.T) {
	const madeUp, group = "terraform-20260101000000000000000001", "sg-0123456789abcdef0"
	const queue, topic = "arn:aws:sqs:eu-west-1:123456789012:orders", "arn:aws:sns:eu-west-1:123456789012:news"
	for _, c := range []struct {
		resourceType, want string
		values             object
	}{
		{"aws_security_group", "eu-west-1 " + group, object{"id": group, "name": "web"}},
		{"aws_security_group_rule", "eu-west-1 " + group, object{"id": "sgrule-1859128000", "security_group_id": group}},
		{"aws_route", "eu-west-1 rtb-0123abcd", object{"id": "r-rtb-0123abcd1080289494", "route_table_id": "rtb-0123abcd"}},
		{"aws_iam_role_policy_attachment", "us-east-1 ci", object{"id": "ci-20260101000000000000000001", "role": "ci"}},
		{"aws_iam_role_policy", "us-east-1 ci", object{"id": "ci:" + madeUp, "name": madeUp, "role": "ci"}},
		{"aws_iam_access_key", "us-east-1 bob", object{"id": "key", "user": "bob"}},
		{"aws_s3_bucket_acl", "eu-west-1 logs", object{"id": "logs,private", "bucket": "logs"}},
		{"aws_sqs_queue", "eu-west-1 " + queue, object{"url": "https://q.example/orders", "arn": queue}},
		{"aws_sns_topic", "eu-west-1 " + topic, object{"arn": topic, "name": "news"}},
		{"aws_vpc_endpoint", "eu-west-1 vpce-0123abcd", object{"id": "vpce-0123abcd"}},
		{"aws_db_instance", "eu-west-1 shop", object{"id": "db-ABC", "identifier": "shop", "arn": "arn:aws:rds:eu-west-1:123456789012:db:shop"}},
		{"aws_autoscaling_attachment", "", object{"id": madeUp}},
	} {
		c.values["region"] = "eu-west-1"
		change := func(action string, before, after any) []any {
			return []any{object{
				"address": c.resourceType + ".a", "mode": "managed", "type": c.resourceType, "name": "a",
				"change": object{"actions": []string{action}, "before": before, "after": after},
			}}
		}
		plan := encode(object{
			"format_version": "1.2", "terraform_version": "1.9.0", "resource_drift": change("delete", c.values, nil),
			"resource_changes": change("create", nil, c.values),
		})
		link, _ := url.Parse(read([]byte(plan), redact.Safe).Items[0].Object.History)
		name := strings.TrimPrefix(link.Fragment, "/events?ResourceName=")
		assertEqual(t, c.resourceType, strings.TrimSpace(link.Query().Get("region")+" "+name), c.want)
	}
}
