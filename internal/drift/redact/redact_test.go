package redact_test

import (
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
)

// shownUnder returns the strictest mode that shows a new value at a dotted path, or "" when none does.
func shownUnder(r redact.Redactor, dotted string, value any) redact.Mode {
	var path diff.Path
	for key := range strings.SplitSeq(dotted, ".") {
		path = append(path, diff.Key(key))
	}
	for _, r.Mode = range redact.Modes {
		if change := r.Change(diff.Leaf{Path: path, Kind: drift.Added, After: value}, false); change.After+change.Diff != "" {
			return r.Mode
		}
	}
	return ""
}

func TestWhichModeShowsAValue(t *testing.T) {
	for want, cases := range map[redact.Mode][]string{
		redact.Safe: {
			"version=5.4.0", "engine_version=8.0.mysql", "min_tls_version=TLS1_2", "image=ghcr.io/acme/app:v1.2.3", "instance_class=db.r6g.2xlarge", "vm_size=Standard_D2s_v3",
			"sku_name=GP_Gen5_2", "machine_type=e2-standard-4", "storage_class=STANDARD_IA", "runtime=python3.12", "location=westeurope", "location=southeastasia",
			"location=East US 2", "region=ap-southeast-2", "region=us-central1", "region=northamerica-northeast1", "engine=aurora-postgresql", "type=ClusterIP",
			"dns_policy=ClusterFirstWithHostNet", "type=SystemAssigned", "algorithm=AES256", "resources.limits.memory=512Mi", "cidr_blocks=10.0.0.0/8", "from_port=22", "mode=0644",
			"password_length=20", "secret_version=3",
			"tags.Name=web", "subnet_id=subnet-0123456789abcdef0", "secret_name=database", "key_name=deployer", "hash_key=id", "kms_key_id=alias/app",
			"id=/subscriptions/x/resourceGroups/productionNetworking/providers/Microsoft.Network/virtualNetworks/hub", "line=PermitRootLogin yes",
		},
		redact.All: {
			"description=The token service", "version=hunter2", "type=hunter2", "access=Xk9mP2qL", "name=Xk9mP2qL", "tags.Note=Xk9mP2qL", "line=Banner hello",
			"environment.variables.NAME=web", "runtime_environment_variables.CLIENT_ID=blue-heron", "labels.url=https://example.test/hook/blue", "external_id=blue-heron",
			"url=https://example.test/a?b=c", "script=#!/bin/sh\necho hello\n",
		},
		"": {
			"password=1234", "auth.mode=basic", "DB_PASS=x", "apiKey=x", "primary_access_key=x", "user_data=echo", "note=xQ7xQ7xQ7xQ7xQ7xQ7xQ7",
			"dsn_or_url=x", "url=postgres://app:hunter2@db/app", "url=postgres://app:hun/ter2@db/app", "args=--password hunter2", "conf=port 1\nrequirepass hunter2\n",
			"note=" + "AKIA" + "IOSFODNN7EXAMPLE", "note=-----BEGIN EC PRIVATE KEY-----\nabc", "note=a1B2c3D4e5F6g7H/8i9J0k1L2m3N4/o5P6q7R8s9T0",
			"note=cGFzc3dvcmQ9YWJj", "files=kind: ConfigMap\n---\nkind: Secret\ndata: {a: b}\n", `list=[{"name": "TOKEN", "value": "x"}]`,
		},
	} {
		for _, text := range cases {
			path, value, _ := strings.Cut(text, "=")
			if got := shownUnder(redact.Redactor{}, path, value); got != want {
				t.Errorf("%q is shown under %q, want %q", text, got, want)
			}
		}
	}
}

func TestARepositoryVouchesForAttributesButNotForSecrets(t *testing.T) {
	r := redact.Redactor{SafeAttributes: []string{"tags", "*_url"}}
	r.Secrets.Add("hunter2")
	for _, tc := range []struct {
		path, value string
		want        redact.Mode
	}{{"tags.Name", "web!", redact.Safe}, {"nic.docs_url", "/a?b", redact.Safe}, {"name", "web!", redact.All}, {"tags.token", "x", ""}, {"tags.Name", "x-hunter2", ""}} {
		if got := shownUnder(r, tc.path, tc.value); got != tc.want {
			t.Errorf("%+v: shown under %q", tc, got)
		}
	}
}

func TestChange(t *testing.T) {
	r := redact.Redactor{Mode: redact.All}
	r.Secrets.Add("hunter2")
	at := func(key string) diff.Path { return diff.Path{diff.Key(key)} }
	for name, tc := range map[string]struct {
		leaf         diff.Leaf
		holdsSecrets bool
		want         drift.Change
	}{
		"one side hides both": {leaf: diff.Leaf{Path: at("a"), Before: "plain", After: "hunter2"}, want: drift.Change{Path: "a"}},
		"marked":              {leaf: diff.Leaf{Path: at("port"), After: "22", Sensitive: true}, want: drift.Change{Path: "port", Sensitive: true}},
		"lines":               {leaf: diff.Leaf{Path: at("a"), Before: "x\ny\n", After: "x\nz\n"}, want: drift.Change{Path: "a", Diff: "@@ -1,2 +1,2 @@\n x\n-y\n+z\n"}},
		"a secret's payload":  {leaf: diff.Leaf{Path: at("data").With(diff.Key("port")), After: "22"}, holdsSecrets: true, want: drift.Change{Path: "data.port"}},
		"a secret's type":     {leaf: diff.Leaf{Path: at("type"), After: "Opaque"}, holdsSecrets: true, want: drift.Change{Path: "type", After: "Opaque"}},
	} {
		if got := r.Change(tc.leaf, tc.holdsSecrets); got != tc.want {
			t.Errorf("%s: got %+v, want %+v", name, got, tc.want)
		}
	}
}

func TestTextHidesSecrets(t *testing.T) {
	var r redact.Redactor
	r.Secrets.Add("postgres://app:p%40ssword@db/app")
	r.Secrets.Add("abcdef")
	r.Secrets.Add("defghi")
	r.Secrets.AddEnvironment([]string{"CLOUD_TOKEN=from-environment", "HOME_TOWN=somewhere", "TOKEN_FILE=/run/secrets/token"})
	for text, want := range map[string]string{
		"login with p@ssword failed":                      "login with [hidden] failed",
		"overlapping abcdefghi":                           "overlapping [hidden]",
		"from-environment, somewhere, /run/secrets/token": "[hidden], somewhere, /run/secrets/token",
		"\x1b[31mpassword=x\x1b[0m\r\nnext":               "password=[hidden]\nnext",
		`{"client_secret": "a b", "id": 1}`:               `{"client_secret": [hidden], "id": 1}`,
		"GET https://u:p@host/x?sig=abc&ref=1":            "GET https://[hidden]@host/x?sig=[hidden]&ref=1",
		"Authorization: Basic dTpw":                       "[hidden]",
	} {
		if got := r.Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTextKeepsOrdinaryErrors(t *testing.T) {
	var r redact.Redactor
	r.Secrets.AddValue(map[string]any{"enabled": "true", "database": "0"})
	for _, text := range []string{
		"signal: killed", "passed: 3, failed: 0", "the condition must be true", "secret_name = database is not valid",
		"api error ExpiredToken: The security token included in the request is expired",
		"reading Secrets Manager Secret: operation error Secrets Manager: DescribeSecret, https response error StatusCode: 400, RequestID: 6f1c2a9e-3b7d-4e58-9a01-c2d3e4f5a6b7",
		"failed to refresh cached credentials: no EC2 IMDS role found", "oauth2: cannot fetch token: 400 Bad Request",
		"User: arn:aws:sts::111122223333:assumed-role/ci/run is not authorized to perform: secretsmanager:GetSecretValue on resource: i-0123456789abcdef0",
		"arn:aws:secretsmanager:eu-west-1:111122223333:secret:app/database",
		`Get "https://cluster.example.test:6443/api/v1/namespaces/a/secrets/b": dial tcp: connection refused`,
		"Could not download module from git::ssh://git@example.test/acme/network.git",
	} {
		if got := r.Text(text); got != text {
			t.Errorf("got  %q\nwant %q", got, text)
		}
	}
}

func TestALongTextIsScrubbedBeforeItIsCut(t *testing.T) {
	var r redact.Redactor
	secret := strings.Repeat("canary ", 1000) + "end"
	r.Secrets.Add(secret)
	if got := r.Text("a " + secret + strings.Repeat(" b", 5000)); strings.Contains(got, "canary") || len([]rune(got)) != 3000 {
		t.Errorf("got %d characters: %.40s", len([]rune(got)), got)
	}
}
