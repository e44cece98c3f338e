package redact_test

import (
	"strings"
	"testing"

	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
)

func TestAValueIsShownByItsFormUnderANameThatNoListHas(t *testing.T) {
	for _, c := range [][2]string{
		{`{"flavours": ["blue-heron"]}`, "blue-heron"},
		{`{"consumer_list": ["tern_billing"]}`, "tern_billing"},
		{`{"motto": "PULL_REQUEST_CREATED,PULL_REQUEST_UPDATED"}`, "PULL_REQUEST_CREATED,PULL_REQUEST_UPDATED"},
		{`{"usage": "crl-signing, issuing-certificates"}`, "crl-signing, issuing-certificates"},
		{`{"motto": "10.0.0.0/8,0.0.0.0/0"}`, "10.0.0.0/8,0.0.0.0/0"},
		{`{"motto": "\"PROD\".\"CUSTOMER_PII\""}`, `"PROD"."CUSTOMER_PII"`},
		{`{"motto": ".*"}`, ".*"},
		{`{"routing_regex": "service=(postgres|redis)"}`, "service=(postgres|redis)"},
		{`{"motto": "20 minutes"}`, "20 minutes"},
		{`{"motto": "512Mi"}`, "512Mi"},
		{`{"motto": "AWS::S3::Bucket"}`, "AWS::S3::Bucket"},
		{`{"motto": "XLARGE_72GB"}`, "XLARGE_72GB"},
		{`{"motto": "ASGAverageCPUUtilization"}`, "ASGAverageCPUUtilization"},
		{`{"motto": "s3://tern-lake/heron/orders"}`, "s3://tern-lake/[hidden]"},
		{`{"motto": "mail.tern.de"}`, "mail.tern.de"},
		{`{"selected_repository_ids": [788120934]}`, "788120934"},
		{`{"group_attribute": "memberOf"}`, "memberOf"},
		{`{"source_directory": "modules/vpc"}`, "modules/vpc"},
	} {
		if got := deciding(t, c[0]); got != c[1] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
}

func TestASecretInOneOfThoseFormsStaysHidden(t *testing.T) {
	for secret, documents := range map[string][]string{
		"heron": {
			`{"passwords": ["heron"]}`, `{"recovery_codes": ["heron"]}`, `{"keys": ["heron"]}`, `{"claim_values": ["heron"]}`,
			`{"commands": ["heron"]}`, `{"script_lines": ["heron"]}`, `{"equals": ["heron"]}`, `{"not_contains": ["heron"]}`,
			`{"settings": ["heron"]}`, `{"motto": ["heron"]}`, `{"flavours": ["admin:heron"]}`, `{"flavours": ["user=heron"]}`,
			`{"config": {"flavours": ["heron"]}}`, `{"env": {"flavours": ["heron"]}}`, `{"auth": [{"flavours": ["heron"]}]}`,
			`{"header": [{"flavours": ["heron"]}]}`, `{"hook_parts": ["heron"]}`, `{"flavours": ["x9Heron7Qz"]}`,
			`{"motto": "admin,heron"}`, `{"username": "admin,heron"}`, `{"target": "admin,heron"}`, `{"motto": "\"heron\""}`,
			`{"motto": "\"HERON\""}`, `{"motto": "^heron[.].*"}`, `{"body_regex": "token=(heron)"}`, `{"header_regex": "^heron$"}`,
			`{"password_regex": "^heron$"}`, `{"path_regex": "^/hook/heron$"}`, `{"motto": "s3://key:heron@lake"}`,
			`{"motto": "gs://lake?heron"}`, `{"motto": "blue.heron.zz9"}`, `{"motto": "BLUE_HERON_72X"}`, `{"motto": "12 heron"}`,
			`{"password_file": "heron"}`, `{"config": {"group_attribute": "heron"}}`,
		},
		"788120934": {`{"secret_id": 788120934}`, `{"external_id": 788120934}`, `{"motto": 788120934}`, `{"env": {"app_id": 788120934}}`},
		"512":       {`{"pin": "512M"}`, `{"env": {"heap": "512Mi"}}`, `{"config": {"a": "512Mi"}}`},
	} {
		for _, document := range documents {
			if got := deciding(t, document); strings.Contains(strings.ToLower(got), secret) {
				t.Errorf("%s shows %q", document, got)
			}
		}
	}
}

func TestOneSideOfAChangeCanVouchForTheOther(t *testing.T) {
	r := redact.Redactor{Mode: redact.Safe}
	for _, c := range []struct{ name, before, after, want string }{
		{"recursive_loop", "Allow", "Terminate", "Allow Terminate"},
		{"runs", "plan", "apply", "plan apply"},
		{"motto", "heron", "apply", " "},
		{"motto", "", "apply", " "},
		{"passcode", "plan", "apply", " "},
		{"alarm_rule", "ALARM(a) OR ALARM(b)", "FALSE", "[hidden] FALSE"},
		{"read", "^heron[.].*", ".*", "[hidden] .*"},
		{"motto", "heron", "0.0.0.0/0", "[hidden] 0.0.0.0/0"},
		{"passcode", "heron", "*", " "},
	} {
		leaf := diff.Compare(diff.Input{Before: map[string]any{c.name: c.before}, After: map[string]any{c.name: c.after}})[0]
		change := r.Deciding(r.Change(leaf, false), leaf, false)
		if got := change.Before + " " + change.After; got != c.want {
			t.Errorf("%v: got %q", c, got)
		}
	}
}
