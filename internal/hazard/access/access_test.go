package access_test

import (
	"encoding/json"
	"strings"
	"testing"

	"driftbot/internal/hazard/access"
	"driftbot/internal/text/prose"
)

const ownAccount = "111111111111"

func policy(t *testing.T, statements ...string) access.Policy {
	t.Helper()
	read, ok := access.ReadDocument(`{"Version": "2012-10-17", "Statement": [` + strings.Join(statements, ",") + `]}`)
	if !ok {
		t.Fatalf("%s is no policy", statements)
	}
	return read
}

func allow(fields string) string { return `{"Effect": "Allow", ` + fields + `}` }

func deny(fields string) string { return `{"Effect": "Deny", ` + fields + `}` }

func when(operator, key, value string) string {
	return `, "Condition": {"` + operator + `": {"` + key + `": "` + value + `"}}`
}

func showAll(values ...string) prose.Text { return prose.QuoteList(values, 9) }

// gravest returns the kind of the policy's first hazard, or 0.
func gravest(p access.Policy) access.Kind {
	if hazards := p.Hazards(ownAccount); len(hazards) > 0 {
		return hazards[0].Kind
	}
	return 0
}

func TestPoliciesAreComparedByMeaning(t *testing.T) {
	const get = `"Action": "s3:GetObject", "Resource": "*"`
	for name, c := range map[string]struct {
		before, after string
		gains, loses  bool
	}{
		"one statement split in two": {
			before: allow(`"Action": ["a:B", "c:D"]`), after: allow(`"Action": "c:D"`) + "," + allow(`"Sid": "B", "Action": "a:B"`),
		},
		"an action in other capitals": {before: allow(`"Action": "s3:getobject"`), after: allow(`"Action": "S3:GetObject"`)},
		"an account as its root": {
			before: allow(`"Principal": {"AWS": "222222222222"}`), after: allow(`"Principal": {"AWS": "arn:aws:iam::222222222222:root"}`),
		},
		"a role of that account": {
			before: allow(`"Principal": {"AWS": "222222222222"}`),
			after:  allow(`"Principal": {"AWS": "arn:aws:iam::222222222222:role/a"}`), loses: true,
		},
		"a resource in other capitals": {
			before: allow(`"Resource": "data/a"`), after: allow(`"Resource": "data/A"`), gains: true, loses: true,
		},
		"a wildcard narrowed":       {before: allow(`"Action": "s3:Get*"`), after: allow(`"Action": "s3:GetObject"`), loses: true},
		"one character becomes any": {before: allow(`"Resource": "log?"`), after: allow(`"Resource": "log*"`), gains: true},
		"an exception dropped":      {before: allow(`"NotAction": ["iam:*", "kms:*"]`), after: allow(`"NotAction": "iam:*"`), gains: true},
		"a condition dropped":       {before: allow(get + when("Bool", "aws:SecureTransport", "true")), after: allow(get), gains: true},
		"a condition made optional": {
			before: allow(get + when("StringEquals", "a:b", "c")), after: allow(get + when("StringEqualsIfExists", "a:b", "c")), gains: true,
		},
		"a smaller network": {
			before: allow(get + when("IpAddress", "aws:SourceIp", "203.0.113.0/24")),
			after:  allow(get + when("IpAddress", "aws:SourceIp", "203.0.113.7/32")), loses: true,
		},
		"a denial added": {before: allow(get), after: allow(get) + "," + deny(get), loses: true},
	} {
		before := policy(t, c.before)
		after := policy(t, c.after)
		if gains, loses := len(after.Beyond(before)) > 0, len(before.Beyond(after)) > 0; gains != c.gains || loses != c.loses {
			t.Errorf("%s: it gains: %t, and loses: %t", name, gains, loses)
		}
	}
}

func TestOnlyWhatIsNewIsNamed(t *testing.T) {
	before := policy(t, allow(`"Action": "s3:GetObject", "Resource": "data/*"`))
	after := policy(t, allow(`"Action": ["s3:GetObject", "s3:PutObject"], "Resource": "data/*"`))
	if got := after.Beyond(before).Describe(showAll); got != "`s3:PutObject` on `data/*`" {
		t.Errorf("got %q", got)
	}
}

func TestWhatAPolicyGrantsBeyondEverydayPractice(t *testing.T) {
	const (
		anyone   = `"Principal": "*", "Action": "s3:GetObject", "Resource": "*"`
		stranger = `"Principal": {"AWS": "arn:aws:iam::222222222222:root"}, "Action": "sts:AssumeRole"`
		issuer   = "token.actions.githubusercontent.com"
		github   = `"Principal": {"Federated": "arn:aws:iam::111111111111:oidc-provider/` + issuer + `"}, "Action": "sts:*"`
	)
	for want, policies := range map[access.Kind][]string{
		access.Public: {
			allow(anyone),
			allow(`"NotPrincipal": {"AWS": "222222222222"}, "Action": "s3:GetObject"`),
			allow(anyone + when("StringLike", "aws:Referer", "https://example.test/*")),
			allow(anyone + when("IpAddress", "aws:SourceIp", "0.0.0.0/0")),
			allow(anyone + when("ArnLike", "aws:SourceArn", "arn:aws:s3:::*")),
			allow(anyone + when("StringEqualsIfExists", "aws:SourceVpce", "vpce-1")),
			allow(anyone + when("StringNotEquals", "aws:SourceVpce", "vpce-1")),
			allow(`"Action": "ec2:*", "Resource": "*"`) + "," + allow(anyone),
		},
		access.Administrator: {allow(`"Action": "*", "Resource": "*"`), allow(`"NotAction": "iam:*", "Resource": "*"`)},
		access.WildcardSubject: {
			allow(github + when("StringEquals", issuer+":aud", "sts.amazonaws.com")),
			allow(github + when("StringLike", issuer+":sub", "repo:*")),
		},
		access.OtherAccount: {allow(stranger), allow(anyone + when("StringEquals", "aws:SourceAccount", "222222222222"))},
		access.Escalation:   {allow(`"Action": "iam:PassRole", "Resource": "*"`), allow(`"Action": "iam:Put*", "Resource": "role/a"`)},
		access.Wildcard:     {allow(`"Action": "ec2:*", "Resource": "*"`), allow(`"Action": "*", "Resource": "arn:aws:s3:::data"`)},
		0: {
			deny(anyone),
			allow(anyone + when("StringEquals", "aws:SourceVpce", "vpce-1")),
			allow(anyone) + "," + deny(anyone+when("StringNotEquals", "aws:SourceVpce", "vpce-1")),
			allow(stranger + when("StringEquals", "aws:PrincipalOrgID", "o-1")),
			allow(github + when("StringLike", issuer+":sub", "repo:acme/app:*")),
			allow(`"Action": "iam:PassRole", "Resource": "arn:aws:iam::111111111111:role/a"`),
			allow(`"Action": "s3:*", "Resource": "arn:aws:s3:::data"`),
			allow(`"Principal": {"AWS": "arn:aws:iam::111111111111:root"}, "Action": "kms:*", "Resource": "*"`),
		},
	} {
		for _, statements := range policies {
			if got := gravest(policy(t, statements)); got != want {
				t.Errorf("%s: got kind %d, want %d", statements, got, want)
			}
		}
	}
}

func TestBindingsAreReadOnEveryCloud(t *testing.T) {
	for resource, want := range map[string]access.Kind{
		`{"role": "app", "policy_arn": "arn:aws:iam::aws:policy/AdministratorAccess"}`:        access.Administrator,
		`{"role": "Owner", "policy_arn": "arn:aws:iam::aws:policy/ReadOnlyAccess"}`:           0, // this role is who gets it
		`{"action": "lambda:InvokeFunction", "principal": "*"}`:                               access.Public,
		`{"action": "lambda:InvokeFunction", "principal": "*", "principal_org_id": "o-1"}`:    0,
		`{"image_id": "ami-1", "group": "all"}`:                                               access.Public,
		`{"role": "roles/editor", "member": "user:a@example.test"}`:                           access.Administrator,
		`{"role": "roles/iam.serviceAccountTokenCreator", "members": ["group:a"]}`:            access.Escalation,
		`{"role": "roles/viewer", "member": "user:a@gmail.com"}`:                              access.OtherAccount,
		`{"policy_data": "{\"bindings\": [{\"role\": \"a\", \"members\": [\"allUsers\"]}]}"}`: access.Public,
		`{"role_definition_id": "/roleDefinitions/8e3af657-a8ff-443c-a75c-2fe8c4bcb635"}`:     access.Administrator,
		`{"role_definition_name": "Reader", "principal_id": "a"}`:                             0,
		`{"manifest": {"roleRef": {"name": "cluster-admin"}, "subjects": [{"name": "a"}]}}`:   access.Administrator,
		`{"role_ref": [{"name": "view"}], "subject": [{"name": "system:anonymous"}]}`:         access.Public,
		`{"rules": [{"resources": ["secrets"], "verbs": ["*"]}]}`:                             access.Wildcard,
		`{"rules": [{"resources": ["leases"], "verbs": ["*"]}]}`:                              0,
	} {
		var values any
		if err := json.Unmarshal([]byte(resource), &values); err != nil {
			t.Fatal(err)
		}
		if got := gravest(access.ReadBindings(values)); got != want {
			t.Errorf("%s: got kind %d, want %d", resource, got, want)
		}
	}
}

func TestARoleThatAnotherIncludesIsNoGain(t *testing.T) {
	for roles, gains := range map[[2]string]bool{
		{"roles/owner", "roles/editor"}:                       false,
		{"Contributor", "Reader"}:                             false,
		{"roles/storage.admin", "roles/storage.objectViewer"}: false,
		{"roles/editor", "roles/owner"}:                       true,
		{"roles/storage.admin", "roles/compute.viewer"}:       true,
	} {
		if got := len(access.Binding(roles[1], "a").Beyond(access.Binding(roles[0], "a"))) > 0; got != gains {
			t.Errorf("from %s to %s, it gains: %t", roles[0], roles[1], got)
		}
	}
}

func TestAHazardIsWordedWithoutWhatIsHidden(t *testing.T) {
	showNone := func(...string) prose.Text { return "" }
	for statement, want := range map[string][2]prose.Text{
		`"Action": "*", "Resource": "*"`:       {"**administrator access** (`*` on `*`)", "**administrator access**"},
		`"Principal": {"AWS": "222222222222"}`: {"access to **another account** (`222222222222`)", "access to **another account**"},
		`"Principal": "*", "Action": "a:B"`:    {"**anyone** (`*`) `a:B`", "**anyone** access"},
	} {
		hazard := policy(t, allow(statement)).Hazards(ownAccount)[0]
		if got := [2]prose.Text{hazard.Describe(showAll), hazard.Describe(showNone)}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATextThatNestsWithoutEndIsNotRead(t *testing.T) {
	for resourceType, starts := range map[string][]string{"vault_policy": {"[", "(", "!", "{a="}, "tailscale_acl": {"["}} {
		for _, start := range starts {
			text := strings.Repeat(start, 250_000/len(start))
			values := map[string]any{"policy": "a = " + text, "acl": text}
			if access.CompareTexts(resourceType, nil, values).IsRead {
				t.Errorf("%s: it read %q", resourceType, start)
			}
		}
	}
}
