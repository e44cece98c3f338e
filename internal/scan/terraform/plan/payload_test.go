package plan_test

import (
	"strings"
	"testing"

	"driftbot/internal/drift/redact"
)

func TestTheKeysInsideASecretsPayloadStayHidden(t *testing.T) {
	const older, newer = "canaryuser: one\ncanaryhost: a\nother: x\n", "canaryuser: two\ncanaryhost: b\nother: x\n"
	for _, c := range []struct {
		kind, path string
		side       func(payload string) object
	}{
		{"azurerm_key_vault_secret", "value", func(p string) object { return object{"value": p} }},
		{"aws_secretsmanager_secret_version", "secret_string", func(p string) object { return object{"secret_string": p} }},
		{"vault_generic_secret", "data_json", func(p string) object { return object{"data_json": encode(object{"canarykey": p})} }},
		{"kubernetes_secret_v1", "data.settings", func(p string) object { return object{"data": object{"settings": p}} }},
	} {
		plan := encode(object{"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": []any{object{
			"address": c.kind + ".s", "mode": "managed", "type": c.kind, "name": "s",
			"change": object{"actions": []string{"update"}, "before": c.side(older), "after": c.side(newer)},
		}}})
		for _, values := range redact.Modes {
			report := read([]byte(plan), values)
			if text := encode(report); strings.Contains(text, "canary") {
				t.Fatalf("a key shows in %s", text)
			}
			item := report.Items[0]
			assertEqual(t, c.kind, []any{len(item.Changes), item.Changes[0].Path, item.HasRule("secret-rotation")}, []any{1, c.path, true})
		}
	}
}
