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

func TestADeleteSaysWhatItServed(t *testing.T) {
	for _, c := range []struct {
		want          string
		values, marks object
	}{
		{"`service` is `sql.example.com`", object{"service": "sql.example.com"}, nil},
		{"`destination_region` is `eu-central-1`", object{"name": "a", "destination_region": "eu-central-1", "vpc_id": "main"}, nil},
		{"`destination.bucket` is `copies`", object{"name": "a", "destination": []any{object{"bucket": "copies"}}}, nil},
		{"of `orders` and `prod`", object{"table_name": "orders", "vpc_id": "prod"}, nil},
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
