package safety

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
)

// accessRules are about who and what can reach a resource.
var accessRules = []Rule{
	{
		Name: "open-to-world", Risk: drift.High, When: "a firewall rule, bucket, database or policy starts to admit everyone",
		Label:     "opens to the world",
		Text:      "Applying **opens it to the whole internet** through {detail}.",
		Checklist: "{address} is meant to be reachable by anyone", Implies: []string{"firewall-change", "access-widened"},
		Applies: func(s *Subject) bool {
			return s.is(drift.Create, drift.Update, drift.Replace) && s.changes(s.opens)
		},
		Detail: func(s *Subject) string { return s.paths(s.opens) },
	},
	{
		Name: "open-to-world", Risk: drift.High, When: "an S3 public access block is deleted",
		Label:     "lifts public access block",
		Text:      "Applying **lifts the block on public access**, so any public ACL or policy takes effect.",
		Checklist: "What {address} protects may become public", Implies: []string{"destroy"},
		Applies: func(s *Subject) bool { return s.is(drift.Delete) && s.in(publicAccessBlocks) },
	},
	{
		Name: "open-to-world", Risk: drift.High, When: "that was done outside, and applying will not undo it", Observed: true,
		Label:     "open to the world",
		Text:      "It was **opened to the whole internet outside {tool}** through {detail}, and applying will not close it.",
		Checklist: "{address} is closed again, or is meant to be reachable by anyone",
		Applies:   func(s *Subject) bool { return s.changes(s.opens) },
		Detail:    func(s *Subject) string { return s.paths(s.opens) },
	},
	revertsOpening("network-policy", "a NetworkPolicy was opened to everyone outside", func(s *Subject) bool { return s.in(networkPolicies) }),
	{
		Name: "network-policy", Risk: drift.Medium, When: "a NetworkPolicy is otherwise created, changed or deleted",
		Label:     "changes allowed traffic",
		Text:      "Applying **changes which traffic its pods accept**, at once and for open connections too.",
		Checklist: "The traffic that {address} will allow is what its pods need",
		Applies: func(s *Subject) bool {
			return s.in(networkPolicies) && (s.is(drift.Create, drift.Delete) || s.edits() && s.changes(substantial))
		},
	},
	revertsOpening("closes-public-access", "any other resource was opened to everyone outside", func(s *Subject) bool { return !s.in(networkPolicies) }),
	{
		Name: "firewall-change", Risk: drift.Medium, When: "a security group or firewall loses or changes a rule",
		Label:     "may cut traffic",
		Text:      "Applying **removes or changes a firewall rule**, and cuts any traffic that relies on it.",
		Checklist: "No traffic relies on what {address} stops allowing",
		Applies: func(s *Subject) bool {
			return s.in(firewalls) && s.edits() && s.changes(func(leaf diff.Leaf) bool {
				return substantial(leaf) && leaf.Kind != drift.Added && leaf.Kind != drift.Computed
			})
		},
	},
	{
		Name: "access-widened", Risk: drift.High, When: "a policy, role or binding gains a wildcard or an administrator's role",
		Label:     "grants admin or wildcard",
		Text:      "Applying **grants administrator or wildcard access** through {detail}.",
		Checklist: "The access that {address} grants is intended",
		Applies:   func(s *Subject) bool { return s.in(grants) && !s.is(drift.Delete) && s.changes(grantsEverything) },
		Detail:    func(s *Subject) string { return s.paths(grantsEverything) },
	},
	{
		Name: "access-widened", Risk: drift.Medium, When: "an existing one gains actions, resources or members, or loses a denial or condition",
		Label:     "widens access",
		Text:      "Applying **widens access** through {detail}.",
		Checklist: "The access that {address} grants is intended",
		Applies:   func(s *Subject) bool { return s.in(grants) && s.edits() && s.changes(widens) },
		Detail:    func(s *Subject) string { return s.paths(widens) },
	},
	{
		Name: "access-lost", Risk: drift.High, When: "a policy, role or binding is deleted",
		Label:     "removes access",
		Text:      "Applying **removes this access**, and whatever relies on it will be denied.",
		Checklist: "Nothing relies on the access that {address} gives", Implies: []string{"destroy"},
		Applies: func(s *Subject) bool { return s.in(grants) && s.is(drift.Delete) },
	},
	{
		Name: "access-lost", Risk: drift.Medium, When: "one loses actions, resources or members, or gains a denial or condition",
		Label:     "narrows access",
		Text:      "Applying **takes access away** through {detail}, and whatever relies on it will be denied.",
		Checklist: "Nothing relies on the access that {address} takes away",
		Applies: func(s *Subject) bool {
			return s.in(grants) && s.edits() && s.changes(narrows) && !s.changes(grantsEverything)
		},
		Detail: func(s *Subject) string { return s.paths(narrows) },
	},
}

func revertsOpening(name, when string, scope func(*Subject) bool) Rule {
	return Rule{
		Name: name, Risk: drift.High, When: when,
		Text:      "It was **opened to {detail} outside {tool}**. Applying reverts that and cuts any traffic that relies on it.",
		Checklist: revertChecklist, Implies: []string{"reverts-manual-change", "firewall-change"},
		Applies: func(s *Subject) bool { return scope(s) && s.edits() && s.changes(s.closesOutsideOpening) },
		Detail: func(s *Subject) string {
			if before := s.shown(s.closesOutsideOpening)[0].Before; slices.Contains(everywhere, before) {
				return drift.Quote(before)
			}
			return "everyone"
		},
	}
}

func (s *Subject) opens(leaf diff.Leaf) bool {
	return s.admitsEveryone(leaf.Path, leaf.After, leaf.Within[1], s.After) && !s.admitsEveryone(leaf.Path, leaf.Before, leaf.Within[0], s.Before)
}

func (s *Subject) closesOutsideOpening(leaf diff.Leaf) bool {
	return fromOutside(leaf) && s.admitsEveryone(leaf.Path, leaf.Before, leaf.Within[0], s.Before) &&
		!s.admitsEveryone(leaf.Path, leaf.After, leaf.Within[1], s.After)
}

var (
	everywhere = []string{"0.0.0.0/0", "::/0"}
	// notInbound is an attribute or a type where 0.0.0.0/0 is a destination.
	notInbound = regexp.MustCompile(`egress|destination|dest_range|route|deny|except|outbound|traffic_selector`)
)

// admitsEveryone judges one value, with the block around it and the whole resource for context.
func (s *Subject) admitsEveryone(path diff.Path, value any, block map[string]any, resource any) bool {
	text := diff.Text(value)
	if text == "" {
		return false
	}
	name := path.Name()
	switch {
	case slices.Contains(everywhere, text), strings.HasPrefix(name, "source_address") && (text == "*" || text == "Internet"):
		return !notInbound.MatchString(s.Type+" "+strings.Join(path.Names(), " ")) && allowsInbound(block) && diff.IsEmpty(diff.Get(resource, "deny"))
	case text == "allUsers", text == "allAuthenticatedUsers":
		return true
	case path.Has("Principal"):
		statement := statementOf(path, resource)
		return text == "*" && diff.Get(statement, "Effect") != "Deny" && diff.Get(statement, "Condition") == nil
	}
	switch name {
	case "publicly_accessible":
		return value == true
	case "block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets":
		return value == false
	case "acl", "predefined_acl":
		return strings.HasPrefix(text, "public")
	case "container_access_type":
		return text != "private"
	case "end_ip_address":
		return text == "255.255.255.255"
	case "authorization_type":
		return s.Type == "aws_lambda_function_url" && text == "NONE"
	}
	return false
}

func allowsInbound(rule map[string]any) bool {
	for _, key := range []string{"type", "direction", "access", "action", "rule_action"} {
		if slices.Contains([]string{"egress", "outbound", "out", "deny"}, strings.ToLower(diff.Text(rule[key]))) {
			return false
		}
	}
	return rule["egress"] != true
}

// statementOf finds the policy statement that a path leads into, through the JSON text that holds it.
func statementOf(path diff.Path, value any) any {
	for i, step := range path {
		if document, ok := diff.Document(diff.Text(value)); ok {
			value = document
		}
		if i > 0 && !step.IsIndex && path[:i].Name() == "Statement" {
			break
		}
		value = diff.Child(value, step)
	}
	return value
}

var adminRole = regexp.MustCompile(`^(roles/(owner|editor)|Owner|Contributor|User Access Administrator|cluster-admin|.*:policy/(Administrator|PowerUser)Access)$`)

func grantsEverything(leaf diff.Leaf) bool {
	text := diff.Text(leaf.After)
	wildcard := leaf.Path.Has("Action", "verbs", "actions") && (text == "*" || strings.HasSuffix(text, ":*"))
	return text != "" && leaf.Within[1]["Effect"] != "Deny" && (wildcard || adminRole.MatchString(text))
}

var aboutAccess = under("Statement", "policy", "policy_data", "policy_arn", "managed_policy_arns", "inline_policy", "member", "members", "users", "groups",
	"role", "roles", "permissions", "rule", "rules", "subject", "subjects", "role_ref", "roleRef", "role_definition_name", "principal", "principal_id",
	"key_permissions", "secret_permissions")

// accessShift says what a difference does to access. A changed value takes one thing away and gives another.
func accessShift(leaf diff.Leaf) (gives, takes bool) {
	if !aboutAccess(leaf) || !substantial(leaf) || leaf.Kind == drift.Computed || leaf.Path.Name() == "Version" {
		return false, false
	}
	if leaf.Path.Name() == "Effect" && leaf.Kind == drift.Modified {
		return leaf.After == "Allow", leaf.After == "Deny"
	}
	gives, takes = leaf.Kind != drift.Removed, leaf.Kind != drift.Added
	if leaf.Within[0]["Effect"] == "Deny" || leaf.Within[1]["Effect"] == "Deny" || leaf.Path.Has("Condition", "NotAction", "NotResource") {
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
