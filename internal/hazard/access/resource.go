package access

import (
	"maps"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// This file reads what a resource grants from its attributes, in a provider's spelling or the Kubernetes API's.

// ReadDocuments reads the policy documents of a resource, and of its inline policies.
func ReadDocuments(resource any) Policy {
	var policy Policy
	for _, fields := range slices.Concat(diff.Maps(resource), diff.Maps(diff.Get(resource, "inline_policy"))) {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if text, isText := fields[name].(string); isText {
				document, _ := ReadDocument(text)
				policy = append(policy, document...)
			}
		}
	}
	return policy
}

var (
	roleAttributes = []string{
		"policy_arn", "policy_arns", "managed_policy_arn", "managed_policy_arns", "permission_set_arn", "role_definition_name", "role_definition_id", "role_id", "role", "group", "groups",
		"kubernetes_groups",
	}
	memberAttributes = []string{
		"member", "members", "principal", "principal_id", "principal_object_id", "principal_arn", "grantee_principal", "account_id", "entity", "user", "users", "roles", "role",
		"user_by_email", "group_by_email", "domain", "special_group", "iam_member", "group", "groups",
	}
	actionAttributes = []string{"action", "operations", "permissions", "included_permissions"}
	// callerLimits turn the attributes of a Lambda's or an event bus's permission into the conditions that they become.
	callerLimits = []Condition{
		{Operator: "ArnLike", Key: "aws:SourceArn", Values: []string{"source_arn"}},
		{Operator: "StringEquals", Key: "aws:SourceAccount", Values: []string{"source_account"}},
		{Operator: "StringEquals", Key: "aws:PrincipalOrgID", Values: []string{"principal_org_id", "organization_id"}},
	}
)

// Reads reports whether a difference lies in an attribute of which this package reads all or some.
func Reads(path diff.Path) bool {
	return path.Has(readAttributes...) || strings.HasSuffix(path.Name(), "_permissions")
}

var readAttributes = slices.Concat(roleAttributes, memberAttributes, actionAttributes, []string{
	"Statement", "Version", "inline_policy", "policy_data", "scope", "condition", "access", "access_policy", "object_id", "shared_accounts",
	"allowed_principals", "source_arn", "source_account", "principal_org_id", "organization_id", "mapRoles", "mapUsers",
	"rule", "rules", "subject", "subjects", "role_ref", "roleRef",
})

// InDocument reports whether a difference lies in what ReadDocuments reads, which is all of a document.
func InDocument(path diff.Path) bool {
	names := path.Names()
	if len(names) > 0 && names[0] == "inline_policy" {
		names = names[1:]
	}
	return len(names) > 1 && (names[1] == "Statement" || names[1] == "Version")
}

// ReadBindings reads a resource that exists to grant something: an attachment, a binding, an assignment, a permission or a role.
func ReadBindings(resource any) Policy {
	fields, _ := resource.(map[string]any)
	if object, isManifest := fields["manifest"].(map[string]any); isManifest {
		fields = object
	}
	return slices.Concat(readBinding(fields), readGooglePolicy(fields), readAzureRole(fields), readVaultPolicy(fields), readKubernetes(fields), ReadLists(fields))
}

// ReadLists reads the grants that another kind of resource lists: a vault's policies, a dataset's access, or the accounts that it is shared with.
func ReadLists(resource any) Policy {
	var policy Policy
	for _, fields := range diff.Maps(diff.Get(resource, "access_policy")) {
		policy = append(policy, readVaultPolicy(fields)...)
	}
	for _, fields := range diff.Maps(diff.Get(resource, "access")) {
		if !strings.HasPrefix(diff.Text(fields["special_group"]), "project") { // those have the project's own roles
			policy = append(policy, readBinding(fields)...)
		}
	}
	policy = slices.Concat(policy, readClusterMap(resource), readGoogleDenials(resource))
	accounts := diff.Texts(diff.Get(resource, "shared_accounts"), diff.Get(resource, "allowed_principals"))
	if list := diff.Text(diff.Get(resource, "permissions", "account_ids")); list != "" {
		accounts = strings.Split(list, ",")
	}
	if at := slices.IndexFunc(accounts, func(account string) bool { return strings.EqualFold(account, "all") }); at >= 0 {
		accounts[at] = "*"
	}
	if len(accounts) > 0 {
		policy = append(policy, Statement{Principals: Names{Patterns: accounts}})
	}
	return policy
}

func readBinding(fields map[string]any) Policy {
	var statement Statement
	// The first of these that is set says what is given. In an attachment, "role" is then who gets it.
	given := pie.Top(pie.Filter(roleAttributes, func(name string) bool { return len(diff.Texts(fields[name])) > 0 }), 1)
	actions := pie.Filter(actionAttributes, func(name string) bool { return len(diff.Maps(fields[name])) == 0 })
	statement.Principals.Patterns = diff.TextsAt(fields, drift.Without(memberAttributes, given)...)
	statement.Actions.Patterns = diff.TextsAt(fields, slices.Concat(given, actions)...)
	// An inline policy names its role or user too, and a service account has a member. Neither binds anything.
	isShared := len(diff.TextsAt(fields, "principal", "principal_arn", "snapshot_id", "image_id")) > 0
	if fields["policy"] != nil || len(statement.Actions.Patterns) == 0 && !isShared {
		return nil
	}
	if fields["group"] == "all" { // of an image's launch permission
		statement = Statement{Principals: Names{Patterns: []string{"*"}}}
	}
	if diff.IsEmpty(fields["permissions"]) { // a role's definition names the role too
		statement.roles = diff.TextsAt(fields, given...)
	}
	statement.Resources.Patterns = diff.Texts(fields["scope"])
	statement.Conditions = readLimits(fields)
	return Policy{statement}
}

func readLimits(fields map[string]any) []Condition {
	var conditions []Condition
	for _, limit := range callerLimits {
		if values := diff.TextsAt(fields, limit.Values...); len(values) > 0 {
			conditions = append(conditions, Condition{Operator: limit.Operator, Key: limit.Key, Values: values})
		}
	}
	if expression := diff.Texts(fields["condition"]); len(expression) > 0 && len(diff.Maps(fields["condition"])) == 0 {
		conditions = append(conditions, Condition{Operator: "StringEquals", Key: "condition", Values: expression})
	}
	for _, block := range diff.Maps(fields["condition"]) {
		key := diff.Text(block["key"])
		conditions = append(conditions, Condition{Operator: "StringEquals", Key: key, Values: diff.TextsAt(block, "expression", "value")})
	}
	return conditions
}

func readGooglePolicy(fields map[string]any) Policy {
	document, _ := diff.Document(diff.Text(fields["policy_data"]))
	var policy Policy
	for _, binding := range diff.Maps(diff.Get(document, "bindings")) {
		policy = append(policy, readBinding(binding)...)
	}
	return policy
}

func readAzureRole(fields map[string]any) Policy {
	var policy Policy
	for _, block := range diff.Maps(fields["permissions"]) {
		for _, attribute := range []string{"actions", "data_actions", "not_actions", "not_data_actions"} {
			plane, isException := strings.CutPrefix(attribute, "not_") // a * among the actions gives no data
			if actions := diff.Texts(block[attribute]); len(actions) > 0 {
				policy = append(policy, Statement{
					Deny: isException, isException: isException, Actions: Names{Patterns: actions}, Resources: Names{Patterns: []string{"*"}},
					Conditions: []Condition{{Operator: "StringEquals", Key: "plane", Values: []string{plane}, isUnspoken: true}},
				})
			}
		}
	}
	return policy
}

func readGoogleDenials(resource any) Policy {
	var policy Policy
	for _, rule := range diff.Maps(diff.Get(resource, "rules")) {
		for _, fields := range diff.Maps(rule["deny_rule"]) {
			denial := Statement{
				Deny:       true,
				Principals: Names{Patterns: diff.Texts(fields["denied_principals"])},
				Actions:    Names{Patterns: diff.Texts(fields["denied_permissions"])},
				Conditions: limitedTo("condition", diff.Text(diff.Get(fields, "denial_condition", "0", "expression"))),
			}
			for _, key := range []string{"exception_principals", "exception_permissions"} {
				if excepted := diff.Texts(fields[key]); len(excepted) > 0 {
					denial.Conditions = append(denial.Conditions, Condition{Operator: "StringNotEquals", Key: key, Values: excepted})
				}
			}
			policy = append(policy, denial)
		}
	}
	return policy
}

// readVaultPolicy reads an access policy of an Azure key vault. Its resources are the attributes' names, such as secret_permissions.
func readVaultPolicy(fields map[string]any) Policy {
	var policy Policy
	for _, name := range []string{"secret_permissions", "key_permissions", "certificate_permissions", "storage_permissions"} {
		if actions := diff.Texts(fields[name]); len(actions) > 0 {
			policy = append(policy, Statement{
				Principals: Names{Patterns: diff.Texts(fields["object_id"])},
				Actions:    Names{Patterns: actions},
				Resources:  Names{Patterns: []string{strings.TrimSuffix(name, "_permissions") + "s"}},
				ownWords:   true,
			})
		}
	}
	return policy
}

// readClusterMap reads EKS's aws-auth, which puts AWS's identities into Kubernetes groups.
func readClusterMap(configMap any) Policy {
	var policy Policy
	for _, key := range []string{"mapRoles", "mapUsers"} {
		text := diff.Text(diff.Get(configMap, "data", key))
		if text == "" {
			continue
		}
		entries, _ := diff.Document("entries:\n" + text)
		for _, entry := range diff.Maps(diff.Get(entries, "entries")) {
			for _, group := range diff.Texts(entry["groups"]) {
				policy = append(policy, Binding(group, diff.TextsAt(entry, "rolearn", "userarn")...)...)
			}
		}
	}
	return policy
}

func readKubernetes(fields map[string]any) Policy {
	var policy Policy
	for _, rule := range slices.Concat(diff.Maps(fields["rule"]), diff.Maps(fields["rules"])) {
		resources := diff.TextsAt(rule, "resources", "non_resource_urls", "nonResourceURLs")
		statement := Statement{Actions: Names{Patterns: diff.Texts(rule["verbs"])}, Resources: Names{Patterns: resources}}
		// Every verb on an ordinary kind is everyday practice.
		isGrave := func(kind string) bool { return kind == "*" || kind == "secrets" || strings.Contains(kind, "role") }
		if slices.Contains(statement.Actions.Patterns, "*") && !slices.ContainsFunc(resources, isGrave) {
			statement.Actions.Patterns = []string{"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"}
		}
		if names := diff.TextsAt(rule, "resource_names", "resourceNames"); len(names) > 0 {
			statement.Conditions = []Condition{{Operator: "StringEquals", Key: "resourceNames", Values: names}}
		}
		if groups := diff.Scalars([]any{rule["api_groups"], rule["apiGroups"]}); len(groups) > 0 {
			statement.Conditions = append(statement.Conditions, Condition{Operator: "StringLike", Key: "group", Values: groups, isUnspoken: true})
		}
		if len(statement.Actions.Patterns) > 0 {
			policy = append(policy, statement)
		}
	}
	var subjects []string
	for _, subject := range slices.Concat(diff.Maps(fields["subject"]), diff.Maps(fields["subjects"])) {
		subjects = append(subjects, diff.Texts(subject["name"])...)
	}
	for _, role := range slices.Concat(diff.Maps(fields["role_ref"]), diff.Maps(fields["roleRef"])) {
		policy = append(policy, Binding(diff.Text(role["name"]), subjects...)...)
	}
	return policy
}
