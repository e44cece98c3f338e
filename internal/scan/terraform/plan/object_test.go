package plan_test

import (
	"testing"

	"driftbot/internal/drift/redact"
)

func TestWhatIsDeletedIsNamedOnAnyProvider(t *testing.T) {
	const link = "/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/a" +
		"/providers/Microsoft.Network/privateDnsZones/db.example/links/spoke"
	for _, c := range []struct {
		kind, want    string
		values, marks object
	}{
		{"github_repository", "shop", object{"name": "shop"}, nil},
		{"github_repository", "", object{"name": "shop"}, object{"name": true}},
		{"github_repository_collaborator", "shop:alice", object{"repository": "shop", "username": "alice"}, nil},
		{"cloudflare_dns_record", "www.example.com CNAME", object{"name": "www.example.com", "type": "CNAME"}, nil},
		{"aws_apigatewayv2_route", "GET /health", object{"id": "abc", "route_key": "GET /health"}, nil},
		{"azurerm_private_dns_zone_virtual_network_link", "db.example/spoke", object{"id": link, "name": "spoke"}, nil},
		{"kubernetes_service_v1", "web", object{"metadata": []any{object{"name": "web"}}}, nil},
		{"random_string", "", object{"id": "heron", "result": "heron"}, nil},
	} {
		plan := encode(object{"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": []any{object{
			"address": c.kind + ".a", "mode": "managed", "type": c.kind, "name": "a",
			"change": object{"actions": []string{"delete"}, "before": c.values, "before_sensitive": c.marks},
		}}})
		assertEqual(t, c.kind, read([]byte(plan), redact.Safe).Items[0].Object.Name, c.want)
	}
}

func TestANameThatPeopleKnowWinsOverAnID(t *testing.T) {
	acl := object{
		"address": "aws_network_acl.a", "mode": "managed", "type": "aws_network_acl",
		"values": object{"id": "acl-0123456789abcdef0", "tags": object{"Name": "private"}},
	}
	for _, c := range []struct {
		resourceType, want string
		values, marks      object
	}{
		{"aws_cognito_identity_pool", "identity pool shop", object{"id": "us-east-1:1234", "identity_pool_name": "shop"}, nil},
		{"aws_subnet", "subnet web-a", object{"id": "subnet-1", "vpc_id": "vpc-1", "tags": object{"Name": "web-a"}}, nil},
		{"aws_subnet", "subnet subnet-1", object{"id": "subnet-1", "tags": object{"Name": "web-a"}}, object{"tags": true}},
		{"aws_network_acl_rule", "network ACL rule private", object{"id": "nacl-42", "network_acl_id": "acl-0123456789abcdef0"}, nil},
		{"aws_network_acl_rule", "network ACL rule nacl-42", object{"id": "nacl-42", "network_acl_id": "acl-other"}, nil},
		{"aws_iam_role_policy_attachment", "role policy attachment ci", object{"id": "ci-2026", "role": "ci", "policy_arn": "p"}, nil},
		{"aws_sqs_queue", "queue orders", object{"id": "https://q/orders", "name": "orders", "tags": object{"Name": "other"}}, nil},
		{"google_pubsub_topic", "topic events", object{"name": "projects/shop/topics/events"}, nil},
		{"google_monitoring_alert_policy", "alert policy slow", object{"name": "projects/a/policies/9", "display_name": "slow"}, nil},
		{"kubernetes_service_v1", "service shop/web", object{"metadata": []any{object{"name": "web", "namespace": "shop"}}}, nil},
		{"kubernetes_manifest", "cron job sum", object{"manifest": object{"kind": "CronJob", "metadata": object{"name": "sum"}}}, nil},
		{"terraform_data", " ", object{"id": "1234"}, nil},
	} {
		address := c.resourceType + ".a"
		inState := object{"address": address, "mode": "managed", "type": c.resourceType, "depends_on": []string{"aws_network_acl.a"}}
		plan := encode(object{
			"format_version": "1.2", "terraform_version": "1.9.0",
			"prior_state": object{"values": object{"root_module": object{"resources": []any{acl, inState}}}},
			"resource_changes": []any{object{
				"address": address, "mode": "managed", "type": c.resourceType, "name": "a",
				"change": object{"actions": []string{"delete"}, "before": c.values, "before_sensitive": c.marks},
			}},
		})
		found := read([]byte(plan), redact.Safe).Items[0].Object
		assertEqual(t, c.resourceType, found.Kind+" "+found.Name, c.want)
	}
}

func TestADeleteSaysWhatItServed(t *testing.T) {
	for _, c := range []struct {
		want          string
		values, marks object
	}{
		{"`service` is `sql.example.com`", object{"service": "sql.example.com"}, nil},
		{"`destination_region` is `eu-central-1`", object{"name": "a", "destination_region": "eu-central-1", "vpc_id": "main"}, nil},
		{"`destination.bucket` is `copies`", object{"name": "a", "destination": []any{object{"bucket": "copies"}}}, nil},
		{"tied to `orders` and `prod`", object{"table_name": "orders", "vpc_id": "prod"}, nil},
		{"", object{"domain": "vpc"}, nil},
		{"", object{"name": "shop", "service": "shop"}, nil},
		{"", object{"name": "a", "service": "sql"}, object{"service": true}},
		{"", object{"name": "a", "destination": []any{object{"bucket": "copies"}}}, object{"destination": []any{object{"bucket": true}}}},
		{"", object{"name": "a", "target_password": "admin", "target": []any{object{"token": "admin"}}}, nil},
	} {
		plan := encode(object{"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": []any{object{
			"address": "acme_link.a", "mode": "managed", "type": "acme_link", "name": "a",
			"change": object{"actions": []string{"delete"}, "before": c.values, "before_sensitive": c.marks},
		}}})
		assertEqual(t, "detail", string(read([]byte(plan), redact.Safe).Items[0].Detail), c.want)
	}
}
