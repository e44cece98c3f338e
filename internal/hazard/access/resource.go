package access

import (
	"maps"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// This file reads what a resource grants from its attributes, in a provider's spelling or the Kubernetes API's.

// ReadDocuments reads the policy documents of a resource, and of its inline policies.
func ReadDocuments(resource any) Policy {
	var policy Policy
	for _, fields := range slices.Concat(blocks(resource), blocks(diff.Get(resource, "inline_policy"))) {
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
	}
	memberAttributes = []string{
		"member", "members", "principal", "principal_id", "principal_object_id", "principal_arn", "grantee_principal", "account_id", "entity", "user", "users", "roles", "role",
		"user_by_email", "group_by_email", "domain", "special_group", "iam_member",
	}
	actionAttributes = []string{"action", "operations", "permissions"}
	// callerLimits turn the attributes of a Lambda's or an event bus's permission into the conditions that they become.
	callerLimits = []Condition{
		{Operator: "ArnLike", Key: "aws:SourceArn", Values: []string{"source_arn"}},
		{Operator: "StringEquals", Key: "aws:SourceAccount", Values: []string{"source_account"}},
		{Operator: "StringEquals", Key: "aws:PrincipalOrgID", Values: []string{"principal_org_id", "organization_id"}},
	}
)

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
	for _, fields := range blocks(diff.Get(resource, "access_policy")) {
		policy = append(policy, readVaultPolicy(fields)...)
	}
	for _, fields := range blocks(diff.Get(resource, "access")) {
		if !strings.HasPrefix(diff.Text(fields["special_group"]), "project") { // those have the project's own roles
			policy = append(policy, readBinding(fields)...)
		}
	}
	policy = append(policy, readClusterMap(resource)...)
	accounts := texts(diff.Get(resource, "shared_accounts"), diff.Get(resource, "allowed_principals"))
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
	given := slices.IndexFunc(roleAttributes, func(name string) bool { return len(texts(fields[name])) > 0 })
	for _, name := range memberAttributes {
		if given < 0 || name != roleAttributes[given] {
			statement.Principals.Patterns = append(statement.Principals.Patterns, texts(fields[name])...)
		}
	}
	if given >= 0 {
		statement.Actions.Patterns = texts(fields[roleAttributes[given]])
	}
	for _, name := range actionAttributes {
		if len(blocks(fields[name])) == 0 {
			statement.Actions.Patterns = append(statement.Actions.Patterns, texts(fields[name])...)
		}
	}
	// An inline policy names its role or user too, and a service account has a member. Neither binds anything.
	if fields["policy"] != nil || len(statement.Actions.Patterns) == 0 && len(texts(fields["principal"], fields["principal_arn"], fields["snapshot_id"], fields["image_id"])) == 0 {
		return nil
	}
	if fields["group"] == "all" { // of an image's launch permission
		statement = Statement{Principals: Names{Patterns: []string{"*"}}}
	}
	statement.Resources.Patterns = texts(fields["scope"])
	statement.Conditions = readLimits(fields)
	return Policy{statement}
}

func readLimits(fields map[string]any) []Condition {
	var conditions []Condition
	for _, limit := range callerLimits {
		var values []string
		for _, name := range limit.Values {
			values = append(values, texts(fields[name])...)
		}
		if len(values) > 0 {
			conditions = append(conditions, Condition{Operator: limit.Operator, Key: limit.Key, Values: values})
		}
	}
	if expression := texts(fields["condition"]); len(expression) > 0 && len(blocks(fields["condition"])) == 0 {
		conditions = append(conditions, Condition{Operator: "StringEquals", Key: "condition", Values: expression})
	}
	for _, block := range blocks(fields["condition"]) {
		key := diff.Text(block["key"])
		conditions = append(conditions, Condition{Operator: "StringEquals", Key: key, Values: texts(block["expression"], block["value"])})
	}
	return conditions
}

func readGooglePolicy(fields map[string]any) Policy {
	document, _ := diff.Document(diff.Text(fields["policy_data"]))
	var policy Policy
	for _, binding := range blocks(diff.Get(document, "bindings")) {
		policy = append(policy, readBinding(binding)...)
	}
	return policy
}

func readAzureRole(fields map[string]any) Policy {
	var policy Policy
	for _, block := range blocks(fields["permissions"]) {
		everywhere := Names{Patterns: []string{"*"}}
		policy = append(policy, Statement{Actions: Names{Patterns: texts(block["actions"], block["data_actions"])}, Resources: everywhere})
		if excepted := texts(block["not_actions"], block["not_data_actions"]); len(excepted) > 0 {
			policy = append(policy, Statement{Deny: true, Actions: Names{Patterns: excepted}, Resources: everywhere})
		}
	}
	return policy
}

// readVaultPolicy reads an access policy of an Azure key vault. Its resources are the attributes' names, such as secret_permissions.
func readVaultPolicy(fields map[string]any) Policy {
	var policy Policy
	for _, name := range []string{"secret_permissions", "key_permissions", "certificate_permissions", "storage_permissions"} {
		if actions := texts(fields[name]); len(actions) > 0 {
			policy = append(policy, Statement{
				Principals: Names{Patterns: texts(fields["object_id"])},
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
		entries, _ := diff.Document("entries:\n" + diff.Text(diff.Get(configMap, "data", key)))
		for _, entry := range blocks(diff.Get(entries, "entries")) {
			for _, group := range texts(entry["groups"]) {
				policy = append(policy, Binding(group, texts(entry["rolearn"], entry["userarn"])...)...)
			}
		}
	}
	return policy
}

func readKubernetes(fields map[string]any) Policy {
	var policy Policy
	for _, rule := range slices.Concat(blocks(fields["rule"]), blocks(fields["rules"])) {
		statement := Statement{Actions: Names{Patterns: texts(rule["verbs"])}, Resources: Names{Patterns: texts(rule["resources"], rule["non_resource_urls"], rule["nonResourceURLs"])}}
		// Every verb on an ordinary kind is everyday practice.
		isGrave := func(kind string) bool { return kind == "*" || kind == "secrets" || strings.Contains(kind, "role") }
		if slices.Contains(statement.Actions.Patterns, "*") && !slices.ContainsFunc(statement.Resources.Patterns, isGrave) {
			statement.Actions.Patterns = []string{"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"}
		}
		if names := texts(rule["resource_names"], rule["resourceNames"]); len(names) > 0 {
			statement.Conditions = []Condition{{Operator: "StringEquals", Key: "resourceNames", Values: names}}
		}
		if len(statement.Actions.Patterns) > 0 {
			policy = append(policy, statement)
		}
	}
	var subjects []string
	for _, subject := range slices.Concat(blocks(fields["subject"]), blocks(fields["subjects"])) {
		subjects = append(subjects, texts(subject["name"])...)
	}
	for _, role := range slices.Concat(blocks(fields["role_ref"]), blocks(fields["roleRef"])) {
		policy = append(policy, Binding(diff.Text(role["name"]), subjects...)...)
	}
	return policy
}
