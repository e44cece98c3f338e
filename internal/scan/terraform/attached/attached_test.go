package attached_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/attached"
)

// read takes a resource that is written as its type, a space and its values.
func read(t *testing.T, resource string) (resourceType string, values any) {
	t.Helper()
	resourceType, text, _ := strings.Cut(resource, " ")
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&values); err != nil {
		t.Fatalf("%s: %v", resource, err)
	}
	return resourceType, values
}

func stackOf(t *testing.T, account string, resources ...string) *attached.Stack {
	stack := &attached.Stack{Account: account, Elsewhere: func(string) bool { return false }}
	for _, resource := range resources {
		stack.Add(read(t, resource))
	}
	return stack
}

// undeclared returns, as JSON, the parts of the holder that nothing declares.
func undeclared(t *testing.T, stack *attached.Stack, holder string) string {
	holderType, values := read(t, holder)
	var found []byte
	for _, slot := range attached.Slots {
		if !slices.Contains(slot.Holders, holderType) {
			continue
		}
		if parts := stack.Undeclared(slot, values, nil); parts != nil {
			text, _ := json.Marshal(parts)
			found = append(found, text...)
		}
	}
	return string(found)
}

const (
	ssh        = `"protocol": "tcp", "from_port": 22, "to_port": 22`
	role       = `aws_iam_role {"name": "app", "managed_policy_arns": ["arn:read"]}`
	attachment = `aws_iam_role_policy_attachment {"role": "app", "policy_arn": "arn:read"}`
)

func TestOnlyWhatNoResourceDeclaresIsFound(t *testing.T) {
	group := func(peers string) string {
		return `aws_security_group {"id": "sg-1", "ingress": [{` + ssh + `, ` + peers + `}]}`
	}
	rule := func(fields string) string {
		return `aws_security_group_rule {"security_group_id": "sg-1", ` + ssh + `, ` + fields + `}`
	}
	key := func(principal string) string {
		policy := `{"Statement": [{"Sid": "Enable IAM User Permissions", "Effect": "Allow", "Principal": {"AWS": "` + principal + `"}}]}`
		return `aws_kms_key {"id": "k", "arn": "arn:aws:kms:eu-west-1:111111111111:key/k", "policy": ` + strconv.Quote(policy) + `}`
	}
	const office = `"cidr_blocks": ["10.0.0.0/8"]`
	for name, c := range map[string]struct {
		holder   string
		declarer []string
		// found is in the result, which is empty without it.
		found string
	}{
		"a second peer of one port": {
			group(`"cidr_blocks": ["0.0.0.0/0", "10.0.0.0/8"]`), []string{rule(`"type": "ingress", ` + office)},
			`[{"cidr_blocks":["0.0.0.0/0"],"from_port":22,"protocol":"tcp","to_port":22}]`,
		},
		"a rule for the other direction": {group(office), []string{rule(`"type": "egress", ` + office)}, "10.0.0.0/8"},
		"a rule of another group": {
			group(office), []string{strings.Replace(rule(`"type": "ingress", `+office), "sg-1", "sg-2", 1)}, "10.0.0.0/8",
		},
		"the group itself, by its ID": {group(`"self": true`), []string{rule(`"type": "ingress", "source_security_group_id": "sg-1"`)}, ""},
		"a group of another account": {
			group(`"security_groups": ["222222222222/sg-2"]`), []string{rule(`"type": "ingress", "source_security_group_id": "sg-2"`)}, "",
		},
		"a protocol by its number": {group(office), []string{
			`aws_vpc_security_group_ingress_rule {"security_group_id": "sg-1",
				"ip_protocol": "6", "from_port": 22, "to_port": 22, "cidr_ipv4": "10.0.0.0/8"}`,
		}, ""},
		"a policy attached by hand":    {role, nil, "arn:read"},
		"a policy attached in code":    {role, []string{attachment}, ""},
		"an exclusive list":            {role, []string{`aws_iam_role_policy_attachments_exclusive {"role_name": "app"}`}, ""},
		"a key's default policy":       {key("arn:aws:iam::111111111111:root"), nil, ""},
		"that policy, made everyone's": {key("*"), nil, "Principal"},
		"a bucket's owner":             {`aws_s3_bucket {"id": "b", "grant": [{"id": "owner", "type": "CanonicalUser", "uri": ""}]}`, nil, ""},
		"a bucket's public grant": {
			`aws_s3_bucket {"id": "b", "grant": [{"uri": "http://acs.amazonaws.com/groups/global/AllUsers"}]}`, nil, "AllUsers",
		},
		"Cloud Armor's last rule": {`google_compute_security_policy {"name": "p", "rule": [{"priority": 2147483647}]}`, nil, ""},
		"a new dataset's access": {`google_bigquery_dataset {"dataset_id": "d", "access": [
			{"role": "OWNER", "special_group": "projectOwners"}, {"role": "OWNER", "user_by_email": "creator@example.test"}]}`, nil, ""},
		"an Azure name in other capitals": {
			`azurerm_network_security_group {"resource_group_name": "PROD", "name": "web", "security_rule": [{"name": "SSH"}]}`,
			[]string{`azurerm_network_security_rule {"resource_group_name": "prod", "network_security_group_name": "Web", "name": "ssh"}`}, "",
		},
	} {
		got := undeclared(t, stackOf(t, "", append(c.declarer, c.holder)...), c.holder)
		if !strings.Contains(got, c.found) || c.found == "" && got != "" {
			t.Errorf("%s: got %s, want %q", name, got, c.found)
		}
	}
}

// A role's name means something only within its account.
func TestAnotherStackDeclaresForItsOwnAccount(t *testing.T) {
	for account, want := range map[string]string{"111111111111": "", "": "", "222222222222": `["arn:read"]`} {
		claims := stackOf(t, account, attachment).ForOthers()
		stack := stackOf(t, "111111111111", role)
		stack.Elsewhere = func(claim string) bool { return slices.Contains(claims, claim) }
		if got := undeclared(t, stack, role); got != want {
			t.Errorf("with an attachment in the account %q: got %q, want %q", account, got, want)
		}
	}
	if claims := stackOf(t, "", role, attachment).ForOthers(); len(claims) > 0 {
		t.Errorf("a stack claims %q of its own role for others", claims)
	}
}

// The forms of the IDs are those in the AWS provider's manual.
func TestHowAPartIsDeclaredAndImported(t *testing.T) {
	for _, c := range []struct{ holder, attribute, want string }{
		{
			`aws_security_group {"id": "sg-1", "ingress": [{` + ssh + `, "description": "", "cidr_blocks": ["10.0.3.0/24"]}]}`, "ingress",
			"aws_security_group_rule sg-1_ingress_tcp_22_22_10.0.3.0/24 security_group_id=sg-1 type protocol from_port to_port cidr_blocks",
		},
		{
			`aws_security_group {"id": "sg-1", "egress": [{"protocol": "-1", "from_port": 0, "to_port": 0, "self": true}]}`, "egress",
			"aws_security_group_rule sg-1_egress_all_0_0_self security_group_id=sg-1 type protocol from_port to_port self",
		},
		{
			`aws_security_group {"id": "sg-1", "ingress": [{` + ssh + `, "security_groups": ["sg-2"]}]}`, "ingress",
			"aws_security_group_rule sg-1_ingress_tcp_22_22_sg-2 security_group_id=sg-1 type protocol from_port to_port source_security_group_id",
		},
		{
			`aws_network_acl {"id": "acl-1", "ingress": [{"rule_no": 100, "protocol": "6", "action": "deny"}]}`, "ingress",
			"aws_network_acl_rule acl-1:100:6:false network_acl_id=acl-1 rule_number egress rule_action protocol",
		},
		{
			`aws_route_table {"id": "rtb-1", "route": [{"cidr_block": "10.42.0.0/16", "gateway_id": "igw-1", "nat_gateway_id": ""}]}`, "route",
			"aws_route rtb-1_10.42.0.0/16 route_table_id=rtb-1 destination_cidr_block gateway_id",
		},
		{role, "managed_policy_arns", "aws_iam_role_policy_attachment app/arn:read role=app policy_arn"},
		{
			`aws_iam_role {"name": "app", "inline_policy": [{"name": "p", "policy": "{}"}]}`,
			"inline_policy", "aws_iam_role_policy app:p role=app name policy",
		},
		{`aws_s3_bucket {"id": "logs", "policy": ["{}"]}`, "policy", "aws_s3_bucket_policy logs bucket=logs policy"},
		{`azurerm_route_table {"id": "a", "route": [{"name": "b"}]}`, "route", ""},
	} {
		holderType, values := read(t, c.holder)
		var words []string
		if d, isKnown := attached.Declare(holderType, c.attribute, diff.Get(values, c.attribute, "0"), values); isKnown {
			words = []string{d.Type, d.ID, d.Holder + "=" + d.HolderID}
			for _, setting := range d.Settings {
				words = append(words, setting.Name)
			}
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
