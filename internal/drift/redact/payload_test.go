package redact_test

import (
	"testing"

	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
)

func TestANameThatAUserChoseVouchesForNothing(t *testing.T) {
	for document, isShown := range map[string]bool{
		`{"env": {"ADMIN_GROUP": "wheel"}}`:                                    false,
		`{"env": {"pin_count": "4821"}}`:                                       false,
		`{"env": [{"name": "LICENSE_TYPE", "value": "gold"}]}`:                 false,
		`{"env": [{"name": "db_port", "value": "4821"}]}`:                      false,
		`{"environment": [{"variables": {"smtp_mode": "relay"}}]}`:             false,
		`{"app_settings": {"image": "heron"}}`:                                 false,
		`{"data": {"owner": "heron"}}`:                                         false,
		`{"data": {"app.yaml": "mail:\n  timeout: 4821\n"}}`:                   false,
		`{"metadata": {"annotations": {"example.test/group": "heron"}}}`:       false,
		`{"values": {"extraEnv": {"size": "4821"}}}`:                           false,
		`{"values": {"admin": {"group": "heron"}}}`:                            false,
		`{"values": {"plan": {"type": "heron"}}}`:                              false,
		`{"set": [{"name": "env.size", "value": "4821"}]}`:                     false,
		`{"set": [{"name": "smtp.mode", "value": "heron"}]}`:                   false,
		`{"input": {"SMTP_PORT": "4821"}}`:                                     false,
		`{"SMTP_MODE": "relay"}`:                                               false,
		`{"env": {"DEBUG": "true"}}`:                                           true,
		`{"values": {"replicas": 3}}`:                                          true,
		`{"values": {"image": {"tag": "1.2.3"}}}`:                              true,
		`{"values": {"service": {"type": "LoadBalancer"}}}`:                    true,
		`{"set": [{"name": "image.tag", "value": "1.2.3"}]}`:                   true,
		`{"input": {"instance_type": "t3.large"}}`:                             true,
		`{"environment": [{"image": "aws/codebuild/standard:7.0"}]}`:           true,
		`{"containers": [{"image": "web:1.0", "imagePullPolicy": "Always"}] }`: true,
	} {
		value, _ := diff.Document(document)
		r := redact.Redactor{Mode: redact.Safe}
		leaves := diff.Compare(diff.Input{After: value})
		if change := r.Change(leaves[len(leaves)-1], false); change.IsHidden() == isShown {
			t.Errorf("%s: got %+v", document, change)
		}
	}
}

func TestAShortSecretIsMaskedInNamesUnlessItIsAWord(t *testing.T) {
	var r redact.Redactor
	r.Secrets.Add("x9Kq2")
	r.Secrets.Add("shop")
	if got := r.Name(`shop["x9Kq2"]`); got != `shop["[hidden]"]` {
		t.Errorf("got %s", got)
	}
}

func TestAnErrorHidesWhatItQuotesUnlessThatIsPlain(t *testing.T) {
	var r redact.Redactor
	for _, quoted := range []string{`"Xk9mP2qL"`, `'Tr0ub4dor&3'`, `"w1nt3r-is-c0m1ng"`} {
		if got := r.Text("invalid value " + quoted + " for db"); got != "invalid value "+quoted[:1]+"[hidden]"+quoted[:1]+" for db" {
			t.Errorf("got %s", got)
		}
	}
	const plain = `"aws_s3_bucket" "orders-db-01" 'db.r6g.large' "sg-0a1b2c3d" "InvalidAMIID.NotFound" "6f1c2a9e-3b7d-4e58-9a01-c2d3e4f5a6b7" "route53:ListHostedZones" "k8s.io/v1beta1"`
	if got := r.Text(plain); got != plain {
		t.Errorf("got %s", got)
	}
}
