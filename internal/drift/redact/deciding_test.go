package redact_test

import (
	"strings"
	"testing"

	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
)

// deciding returns what the default mode shows of the last value in a document.
func deciding(t *testing.T, document string) string {
	t.Helper()
	value, isDocument := diff.Document(document)
	if !isDocument {
		t.Fatalf("%s is no JSON", document)
	}
	r := redact.Redactor{Mode: redact.Safe}
	r.Secrets.Add("read-only-guest")
	leaves := diff.Compare(diff.Input{After: value})
	leaf := leaves[len(leaves)-1]
	change := r.Deciding(r.Change(leaf, false), leaf, false)
	if whole := r.Whole(leaf, false); whole.IsHidden() != (change.After != diff.Text(leaf.After)) || whole.Partial {
		t.Errorf("%s: a part passes for the whole in %+v", document, whole)
	}
	return change.After + change.Diff
}

func TestWhatDecidesIsShownWhole(t *testing.T) {
	for name, values := range map[string][]string{
		"anything": {
			"http-only", "flexible", "admin", "read_only", "SELECT", "AllowAll", "TLSv1.2", "essentially_off", "*",
			"repo:acme/*", "refs/heads/*", "*:*",
			"https://*.example.com/*", "https://login.example.com:8443", "http://localhost:3000/", "203.0.113.0/24", "::/0", "deploy-*",
			"forever", "8760h", "1h30m", "P30D", "02:30:00", "2028-01-01T10:00:00Z", "vault.example.com",
			"Sql_Injection", "IgnoreQueryString", "least-outstanding-requests", "OneAtATime",
		},
		"security_level":                {"paranoid"},
		"token_policies":                {"billing-admin"},
		"http_tokens":                   {"optional"},
		"password_policy":               {"length(12) and notUsername"},
		"prefix_match":                  {"tmp/"},
		"subject":                       {"repo:acme/shop:ref:refs/heads/main"},
		"route_key":                     {"GET /health", "$default"},
		"allowed_origins":               {"shop.example.com"},
		"records":                       {"v=spf1 include:_spf.example.com ip4:203.0.113.0/24 +all", "v=DMARC1; p=none"},
		"filter":                        {`protoPayload.methodName="SetIamPolicy" AND severity>=ERROR`},
		"disabled_alerts":               {"Heron_Probe"},
		"router":                        {"edge-west"},
		"field":                         {"severity"},
		"filter_predicate":              {"TRUE", "1=0"},
		"expression_value":              {`user.department!=""`},
		"query_string_caching_behavior": {"IgnoreQueryString"},
		"admins":                        {"temp@agency.example"},
		"email_address":                 {"sre@example.com"},
		"recipient":                     {"#alerts-test"},
		"accounts":                      {"ADBROKER.MAIN"},
		"dashboard_uid":                 {"revenue-by-customer"},
		"login_theme":                   {"fern-2027"},
		"display_name":                  {"Availability (28 days)"},
		"plugin":                        {"wal2json"},
		"version":                       {"STU3"},
		"lc_collate":                    {"en_US.UTF-8"},
		"service":                       {"PSV2PAY"},
		"group_id":                      {"00g1a2B3c4D5e6F7g8h9"},
		"due_date":                      {"2027-03-31"},
		"color":                         {"d73a4a"},
		"client_id_list":                {"freight-deploy"},
		"principals":                    {"principalSet://goog/group/all@example.com"},
		"access_string":                 {"on ~quote:* -@all +@read"},
		"member_condition":              {`assertion.repository_owner == 'acme'`},
	} {
		for _, value := range values {
			if got := deciding(t, `{"`+name+`": "`+strings.ReplaceAll(value, `"`, `\"`)+`"}`); got != value {
				t.Errorf("%s: got %q, want %q", name, got, value)
			}
		}
	}
}

func TestWhatDecidesIsShownInItsPlace(t *testing.T) {
	for _, c := range [][2]string{
		{`{"callback_urls": ["https://3f9a.ngrok-free.example/callback"]}`, "https://[hidden].ngrok-free.example/[hidden]"},
		{`{"configuration": [{"url": "https://ci.example.com/hook/heron?key=heron"}]}`, "https://ci.example.com/[hidden]"},
		{`{"webhook_url": "https://heron.example.com"}`, "https://[hidden].example.com"},
		{`{"values": {"args": ["--api.insecure=true"]}}`, "--api.insecure=true"},
		{`{"containers": [{"args": ["--disable-auth"]}]}`, "--disable-auth"},
		{`{"command": ["--log-level=debug"]}`, "--log-level=debug"},
		{`{"args": ["--greeting=heron"]}`, "--greeting=[hidden]"},
		{`{"args": ["--password=off"]}`, "--password=[hidden]"},
		{`{"set": [{"name": "args[0]", "value": "--insecure"}]}`, "--insecure"},
		{`{"name": "require_secure_transport", "value": "off"}`, "off"},
		{`{"parameter": [{"name": "rds.force_ssl", "value": "0"}]}`, "0"},
		{`{"setting_id": "browser_cache_ttl", "value": 14400}`, "14400"},
		{`{"name": "log_connections", "value": "FALSE"}`, "FALSE"},
		{`{"quota_code": "a", "value": 1536}`, "1536"},
		{`{"limit": [{"unit": "a", "value": 250}]}`, "250"},
		{`{"owner": [{"id": "sa-1v6c8e"}]}`, "sa-1v6c8e"},
		{`{"workspace_id": "ws-6jrRyVDv1J8zQMB5"}`, "ws-6jrRyVDv1J8zQMB5"},
		{`{"object_name": "\"RAW\".\"CRM\".\"CUSTOMER_PII\""}`, `"RAW"."CRM"."CUSTOMER_PII"`},
		{`{"default_time_to_live": 220752000}`, "220752000"},
		{`{"max_password_attempts": 5}`, "5"},
		{`{"config": {"retention.ms": "604800000"}}`, "604800000"},
		{`{"refresh_token_rotation": "STATIC"}`, "STATIC"},
		{`{"include_claim_keys": ["repository_owner"]}`, "repository_owner"},
		{`{"preferred_member_key": [{"id": "sam@example.com"}]}`, "sam@example.com"},
		{`{"authorization": [{"role_definition_id": "b24988ac-6180-42a0-ab88-20f7382dd24c"}]}`, "b24988ac-6180-42a0-ab88-20f7382dd24c"},
		{`{"actions": [{"value": ["heron@example.com"]}]}`, "[hidden]@example.com"},
		{`{"access_string": "on >heron +@all"}`, "on [hidden] +@all"},
		{`{"query": "sum(last_5m):sum:heron{*} > 250"}`, "[hidden] > 250"},
		{`{"creation_statements": ["CREATE ROLE heron SUPERUSER PASSWORD 'LOGIN';"]}`, "CREATE ROLE [hidden] SUPERUSER [hidden]"},
		{`{"binary_authorization": [{"evaluation_mode": "PROJECT_SINGLETON_POLICY_ENFORCE"}]}`, "PROJECT_SINGLETON_POLICY_ENFORCE"},
		{`{"key_spec": "RSA_3072"}`, "RSA_3072"},
		{`{"auth_settings": [{"allowed_groups": ["contractors"]}]}`, "contractors"},
		{`{"cors": [{"allowed_headers": ["Tenant-Name"]}]}`, "Tenant-Name"},
		{`{"project_allowlist": ["tern-billing"]}`, "tern-billing"},
		{`{"custom_tags": {"team": "billing"}}`, "billing"},
		{`{"key": "DEPLOY_TOKEN"}`, "DEPLOY_TOKEN"},
		{`{"config_parameter": [{"parameter_key": "require_ssl"}]}`, "require_ssl"},
		{`{"setting_id": "ssl", "value": "flexible"}`, "flexible"},
		{`{"type": "CNAME", "value": "shop.example.net"}`, "shop.example.net"},
		{`{"auth_settings": [{"unauthenticated_action": "AllowAnonymous"}]}`, "AllowAnonymous"},
		{`{"content": "v=DMARC1; p=none; rua=mailto:heron@example.com; x=heron"}`,
			"v=DMARC1; p=none; rua=[hidden]@example.com; [hidden]"},
		{`{"filter": "severity=ERROR AND jsonPayload.user=\"heron\" heron"}`, "severity=ERROR AND jsonPayload.user=[hidden] [hidden]"},
		{`{"policy": "# heron\npath \"sys/*\" {\n capabilities = [\"read\", \"sudo\"]\n}"}`,
			"@@ -0,0 +1,2 @@\n+path: sys/*\n+capabilities: read, sudo\n"},
	} {
		if got := deciding(t, c[0]); got != c[1] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
}

func TestAnUnmarkedSecretIsNotTakenForWhatDecides(t *testing.T) {
	for secret, documents := range map[string][]string{
		"heron": {
			`{"motto": "heron"}`, `{"motto": "admin-heron"}`, `{"motto": "heron*"}`, `{"motto": "heron*2024"}`,
			`{"config": {"level": "heron"}}`, `{"motto": "heron@example.com"}`, `{"motto": "blue.heron"}`,
			`{"motto": "cloud-heron-stream"}`,
			`{"filter": "heron"}`, `{"key": "BLUE_HERON"}`, `{"allowed_tokens": ["heron"]}`, `{"allowed_values": ["heron"]}`,
			`{"auth": [{"allowed_callers": "heron"}]}`, `{"allowed_headers": ["X-Origin: heron"]}`, `{"filter": "1=0 heron"}`,
			`{"password_history": "heron"}`,
			`{"env": {"admins": "heron@example.com"}}`, `{"token_accounts": ["heron"]}`, `{"statements": ["SET x = $$ ALL heron $$"]}`,
			`{"url": "https://heron@example.com"}`, `{"url": "https://heron.x:12/34@example.com"}`,
			`{"url": "https://example.com/heron/*"}`,
			`{"url": "https://example.com?heron"}`, `{"url": "https://example.com#heron"}`, `{"url": "https://example.com;heron"}`,
			`{"url": "slack://heron.example/b"}`, `{"url": "https://blue-heron.trycloudflare.com"}`,
			`{"url": "https://heron.m.pipedream.net"}`,
			`{"url": "http://heron.onion"}`, `{"url": "https://a1heron7c.example.com"}`,
			`{"secrets": {"hook_url": "https://heron.example"}}`,
			`{"args": ["-pheron"]}`, `{"args": ["-p=heron"]}`, `{"args": ["--password", "--heron"]}`, `{"args": ["--user=admin:heron"]}`,
			`{"args": ["--password heron"]}`, `{"args": ["--token:heron"]}`, `{"command": "login --heron"}`,
			`{"env": {"args": ["--heron"]}}`,
			`{"records": ["site-verification=heron.example"]}`, `{"type": "TXT", "value": "heron.example"}`,
			`{"records": ["v=spf1 exists:heron.example"]}`,
			`{"filter": "\"severity=heron\""}`, `{"filter": "a.b=\"x\\\" severity=heron\""}`, `{"filter": "heron:x severity=ERROR"}`,
			`{"expression": "http.request.headers[\"x-origin\"][0] eq \"heron\" and ip.src eq 10.0.0.1"}`,
			`{"expression": "http.request.uri.path contains \"/heron\""}`, `{"query": "a.b='x' and password='heron'"}`,
			`{"policy": "path \"a\" {\n allowed_parameters = {\"pin\" = [\n\"heron\"]}\n # users = [\"heron\"]\n}"}`,
			`{"header_matches": [{"prefix_match": "heron"}]}`, `{"values": {"site": {"url": "https://heron.example"}}}`,
			`{"env": [{"name": "a", "value": "https://heron.example"}]}`, `{"name": "banner", "value": "heron"}`,
		},
		"admin": {
			`{"password": "admin"}`, `{"bindpass": "admin"}`, `{"passcode": "admin"}`, `{"login": "admin"}`,
			`{"external_id": "admin"}`, `{"item": "admin"}`,
			`{"bindpass_wo": "admin"}`, `{"key_value": "admin"}`, `{"plaintext": "admin"}`,
			`{"motto": "admin123"}`, `{"motto": "Admin2024"}`, `{"motto": "admin!"}`, `{"motto": "admin@12"}`,
			`{"credentials": [{"first": "admin"}]}`,
			`{"auth": {"mode": "admin"}}`, `{"name": "console", "value": "admin"}`, `{"args": ["--console=admin"]}`,
			`{"args": ["admin"]}`,
			`{"description": "admin"}`, `{"values": {"console": "admin"}}`,
			`{"Statement": {"Condition": {"StringEquals": {"sts:ExternalId": "admin"}}}}`,
		},
		"off": {
			`{"env": {"a": "off"}}`, `{"env": [{"name": "a", "value": "off"}]}`, `{"name": "DEBUG_MODE", "value": "off"}`,
			`{"name": "db_password", "value": "off"}`, `{"key": "a", "value": "off"}`, `{"value": "off"}`,
		},
		"harbor": {
			`{"config_variable": [{"name": "ANY", "pattern": "Winter-Harbor"}]}`, `{"step": [{"name": "db_password", "pattern": "Winter-Harbor"}]}`,
			`{"pattern": "example.com/hook/harbor"}`,
		},
		"ss.word": {`{"motto": "p@ss.word"}`},
		"hunter":  {`{"destination": "admin:hunter@db"}`, `{"connection": "db admin hunter"}`},
		"origin": {`{"header_matches": [{"exact": "edge-origin-check"}]}`, `{"config": {"a": "EdgeOriginCheck"}}`,
			`{"shared": "edge-origin-check"}`},
		"guest": {`{"motto": "read-only-guest"}`},
		"34": {`{"motto": "12-34-56"}`, `{"motto": "2034-01-01"}`, `{"birth_date": "2034-01-01"}`, `{"pin": 123456}`,
			`{"motto": 1234567890}`,
			`{"env": {"timeout": "34s"}}`, `{"secrets": {"timeout": "34"}}`, `{"name": "api_token", "value": 1234}`,
			`{"config": {"pin": "1234"}}`, `{"value": 1234}`, `{"unit": "a", "value": "1234"}`, `{"key": "door", "value": 1234}`,
			`{"field": "pin", "value": 1234}`, `{"config": {"unit": "a", "value": 1234}}`, `{"env": [{"unit": "a", "value": 1234}]}`,
			`{"passcode": [{"unit": "a", "value": 1234}]}`},
		"1v6c8e": {`{"id": "sa-1v6c8e"}`, `{"secret_id": "sa-1v6c8e"}`, `{"external_id": "sa-1v6c8e"}`, `{"motto": "sa-1v6c8e"}`},
		"3b7d": {`{"secret_id": "6f1c2a9e-3b7d-4e58-9a01-c2d3e4f5a6b7"}`,
			`{"auth": [{"role_id": "6f1c2a9e-3b7d-4e58-9a01-c2d3e4f5a6b7"}]}`,
			`{"motto": "/in/6f1c2a9e-3b7d-4e58-9a01-c2d3e4f5a6b7/*"}`,
			`{"url": "https://6f1c2a9e-3b7d-4e58-9a01-c2d3e4f5a6b7.example.com"}`},
		"xkqzvb": {`{"url": "https://xkqzvbwtra.example.com"}`},
	} {
		for _, document := range documents {
			if got := deciding(t, document); strings.Contains(strings.ToLower(got), secret) {
				t.Errorf("%s shows %q", document, got)
			}
		}
	}
}

func TestOneSideIsShownOnlyWhereItsNameVouchesForIt(t *testing.T) {
	r := redact.Redactor{Mode: redact.Safe}
	for _, c := range []struct{ name, before, after, want string }{
		{"filter", "heron", "TRUE", "[hidden] TRUE"},
		{"username", "x#1&y", "sql-admins", "[hidden] sql-admins"},
		{"motto", "x#1&y", "admin", " "},
		{"username", "ghp_aaaaaaaaaaaaaaaaaaaaaaaa1", "sql-admins", " "},
		{"password_username", "x#1&y", "sql-admins", " "},
	} {
		leaf := diff.Compare(diff.Input{Before: map[string]any{c.name: c.before}, After: map[string]any{c.name: c.after}})[0]
		change := r.Deciding(r.Change(leaf, false), leaf, false)
		if got := change.Before + " " + change.After; got != c.want || !r.Whole(leaf, false).IsHidden() {
			t.Errorf("%v: got %q", c, got)
		}
	}
}
