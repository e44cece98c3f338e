package safety

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
)

// This file decides what a difference in a policy, role or binding does to access.

var (
	adminRole = regexp.MustCompile(`^(roles/(owner|editor|iam\.securityAdmin|resourcemanager\.(projectIam|folder|organization)Admin)` +
		`|Owner|Contributor|(User Access|Role Based Access Control) Administrator|cluster-admin` +
		`|.*policy/((Administrator|PowerUser|IAMFull)Access|AmazonEKSClusterAdminPolicy))$`)
	wholePolicies = classOf(`google_(project|folder|organization)_iam_policy`)

	aboutAccess = under("Statement", "policy", "policy_data", "policy_arn", "policy_arns", "managed_policy_arns", "inline_policy", "member", "members", "users", "groups",
		"role", "roles", "permissions", "rule", "rules", "subject", "subjects", "role_ref", "roleRef", "role_definition_name", "principal", "principal_id",
		"key_permissions", "secret_permissions", "certificate_permissions")
)

// editsGrant also counts a key, a queue or a bucket that carries its own policy.
func (s *Subject) editsGrant() bool {
	return s.edits() && !s.in(inert) && (s.in(grants) || s.changes(under("Statement")))
}

func grantsEverything(leaf diff.Leaf) bool {
	text := diff.Text(leaf.After)
	if gives, _ := accessShift(leaf); !gives || text == "" {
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
	actions, everywhere := scalars(statement[willBe]["Action"]), slices.Contains(scalars(statement[willBe]["Resource"]), "*")
	isWildcard := func(action string) bool {
		return action == "*" || action == "iam:*" || everywhere && strings.HasSuffix(action, ":*")
	}
	widerResource := leaf.Path.Has("Resource") && text == "*" && statement[was] != nil && slices.ContainsFunc(actions, isWildcard)
	return statement[willBe]["Effect"] == "Allow" && (leaf.Path.Has("Action") && isWildcard(text) || widerResource)
}

// accessShift says what a difference does to access. A changed value takes one thing away and gives another.
func accessShift(leaf diff.Leaf) (gives, takes bool) {
	if !aboutAccess(leaf) || !substantial(leaf) || leaf.Kind == drift.Computed || leaf.Path.Name() == "Version" {
		return false, false
	}
	if leaf.Path.Name() == "Effect" && leaf.Kind == drift.Modified {
		return leaf.After == "Allow", leaf.After == "Deny"
	}
	gives, takes = leaf.Kind != drift.Removed, leaf.Kind != drift.Added
	statement, inPolicy := leaf.Nearest("Effect")
	// The exceptions of a statement that comes or goes as a whole only go along with it.
	whole := inPolicy && (statement[was] == nil || statement[willBe] == nil)
	exception := !whole && leaf.Path.Has("Condition", "NotAction", "NotResource", "NotPrincipal", "not_actions", "condition")
	denial := statement[willBe]["Effect"] == "Deny" || statement[willBe] == nil && statement[was]["Effect"] == "Deny"
	if exception != denial {
		return takes, gives
	}
	return gives, takes
}

func widens(leaf diff.Leaf) bool {
	gives, _ := accessShift(leaf)
	return gives
}

func narrows(leaf diff.Leaf) bool {
	_, takes := accessShift(leaf)
	return takes
}
