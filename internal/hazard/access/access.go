// Package access judges what a difference in a policy, role or binding does to access.
//
// It reads IAM policies, cloud role assignments and Kubernetes roles, whichever
// tool manages them. It does no I/O and reads no clock.
package access

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
)

var (
	adminRole = regexp.MustCompile(`^(roles/(owner|editor|iam\.securityAdmin|resourcemanager\.(projectIam|folder|organization)Admin)` +
		`|Owner|Contributor|(User Access|Role Based Access Control) Administrator|cluster-admin` +
		`|.*policy/((Administrator|PowerUser|IAMFull)Access|AmazonEKSClusterAdminPolicy))$`)

	aboutAccess = diff.Under("Statement", "policy", "policy_data", "policy_arn", "policy_arns", "managed_policy_arns", "inline_policy", "member", "members", "users", "groups",
		"role", "roles", "permissions", "rule", "rules", "subject", "subjects", "role_ref", "roleRef", "role_definition_name", "principal", "principal_id",
		"key_permissions", "secret_permissions", "certificate_permissions")
)

// GrantsEverything picks out a new wildcard or administrator's role.
func GrantsEverything(leaf diff.Leaf) bool {
	text := diff.Text(leaf.After)
	if gives, _ := Shift(leaf); !gives || text == "" {
		return false
	}
	statement, inPolicy := leaf.Nearest("Effect")
	if !inPolicy {
		return adminRole.MatchString(text) || text == "*" && leaf.Path.Has("verbs", "actions")
	}
	if !strings.HasSuffix(text, "*") {
		return false
	}
	// All of one service on one named resource is everyday practice.
	actions, everywhere := diff.Scalars(statement[diff.WillBe]["Action"]), slices.Contains(diff.Scalars(statement[diff.WillBe]["Resource"]), "*")
	isWildcard := func(action string) bool {
		return action == "*" || action == "iam:*" || everywhere && strings.HasSuffix(action, ":*")
	}
	widerResource := leaf.Path.Has("Resource") && text == "*" && statement[diff.Was] != nil && slices.ContainsFunc(actions, isWildcard)
	return statement[diff.WillBe]["Effect"] == "Allow" && (leaf.Path.Has("Action") && isWildcard(text) || widerResource)
}

// Shift says what a difference does to access. A changed value takes one thing away and gives another.
func Shift(leaf diff.Leaf) (gives, takes bool) {
	if !aboutAccess(leaf) || leaf.Kind == drift.Computed || leaf.Path.Name() == "Version" {
		return false, false
	}
	if leaf.Path.Name() == "Effect" && leaf.Kind == drift.Modified {
		return leaf.After == "Allow", leaf.After == "Deny"
	}
	gives, takes = leaf.Kind != drift.Removed, leaf.Kind != drift.Added
	statement, inPolicy := leaf.Nearest("Effect")
	// The exceptions of a statement that comes or goes as a whole only go along with it.
	whole := inPolicy && (statement[diff.Was] == nil || statement[diff.WillBe] == nil)
	exception := !whole && leaf.Path.Has("Condition", "NotAction", "NotResource", "NotPrincipal", "not_actions", "condition")
	denial := statement[diff.WillBe]["Effect"] == "Deny" || statement[diff.WillBe] == nil && statement[diff.Was]["Effect"] == "Deny"
	if exception != denial {
		return takes, gives
	}
	return gives, takes
}

// AdmitsEveryone judges one side of a difference inside a policy's statement. For any other difference, inPolicy is false.
func AdmitsEveryone(leaf diff.Leaf, at diff.Side) (admits, inPolicy bool) {
	statement, found := leaf.Nearest("Effect")
	if !found || !leaf.Path.Has("Statement") {
		return false, false
	}
	edited := statement[diff.Was] != nil && statement[diff.WillBe] != nil
	decides := leaf.Path.Has("Principal") || edited && leaf.Path.Has("Condition", "Effect")
	return decides && isPublic(statement[at]), true
}

func isPublic(statement map[string]any) bool {
	principals, _ := diff.Get(statement, "Principal", "AWS").([]any)
	return statement["Effect"] == "Allow" && diff.IsEmpty(statement["Condition"]) && (statement["Principal"] == "*" || slices.Contains(principals, "*"))
}
