package attached

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/access"
	"driftbot/internal/hazard/network"
)

// This file gives a part the same key in its holder and in the resource that declares it.

func elements(value any) []any {
	list, _ := value.([]any)
	return slices.DeleteFunc(slices.Clone(list), diff.IsEmpty)
}

func eachBlock(value, _ any) []part {
	return pie.Map(elements(value), func(element any) part { return part{value: element} })
}

func eachText(value, _ any) []part {
	return pie.Map(elements(value), func(element any) part { return part{strings.ToLower(diff.Text(element)), element} })
}

// firstOf keys something by the first of these attributes that is set.
func firstOf(attributes ...string) func(any) []string {
	return func(values any) []string {
		key := ""
		for _, attribute := range attributes {
			key = cmp.Or(key, diff.Text(diff.Get(values, attribute)))
		}
		return []string{strings.ToLower(key)}
	}
}

func keyedBy(attributes ...string) func(value, holder any) []part {
	return func(value, _ any) []part {
		return pie.Map(elements(value), func(element any) part { return part{firstOf(attributes...)(element)[0], element} })
	}
}

// only limits keys to the resources whose attribute has this value.
func only(attribute, value string, keys func(any) []string) func(any) []string {
	return func(values any) []string {
		if cmp.Or(diff.Text(diff.Get(values, attribute)), "false") != value {
			return nil
		}
		return keys(values)
	}
}

var groupPeers = []string{"cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "security_groups"}

// groupRuleParts splits each rule by its peers, since AWS lists all those of one port together.
func groupRuleParts(value, group any) []part {
	var parts []part
	for _, element := range elements(value) {
		rule, _ := element.(map[string]any)
		bare := maps.Clone(rule)
		maps.DeleteFunc(bare, func(name string, _ any) bool { return name == "self" || slices.Contains(groupPeers, name) })
		add := func(name string, peer any) {
			single := maps.Clone(bare)
			single[name] = peer
			for _, key := range ruleKeys(single, diff.Text(diff.Get(group, "id"))) {
				parts = append(parts, part{key, single})
			}
		}
		for _, name := range groupPeers {
			for _, peer := range elements(rule[name]) {
				add(name, []any{peer})
			}
		}
		if rule["self"] == true {
			add("self", true)
		}
	}
	return parts
}

func groupRuleKeys(rule any) []string {
	return ruleKeys(rule, diff.Text(diff.Get(rule, "security_group_id")))
}

func ruleKeys(rule any, group string) []string {
	var keys []string
	for _, read := range network.ReadRules("", rule) {
		for _, peer := range read.Peers {
			name := peer.String()
			if name == "self" {
				name = group
			}
			if _, id, hasOwner := strings.Cut(name, "/sg-"); hasOwner {
				name = "sg-" + id
			}
			keys = append(keys, read.Services[0].String()+" "+name)
		}
	}
	return keys
}

// defaultStatements are what SNS and KMS give a resource that has no policy. They admit only its own account.
var defaultStatements = []string{"__default_statement_ID", "Enable IAM User Permissions"}

func wholePolicy(value, holder any) []part {
	document, _ := diff.Document(diff.Text(value))
	own := access.AccountOf(diff.Text(diff.Get(holder, "arn")))
	statements := slices.DeleteFunc(elements(diff.Get(document, "Statement")), func(statement any) bool {
		policy, _ := access.ReadDocument(map[string]any{"Statement": statement})
		principals := diff.Scalars(diff.Get(statement, "Principal"))
		isForOwner := len(principals) == 1 && strings.HasSuffix(principals[0], ":"+own+":root")
		return (isForOwner || slices.Contains(defaultStatements, diff.Text(diff.Get(statement, "Sid")))) && len(policy.Hazards(own)) == 0
	})
	if len(statements) == 0 {
		return nil
	}
	text, _ := json.Marshal(map[string]any{"Statement": statements}) // it came from JSON
	return []part{{value: string(text)}}
}

// groupGrants leaves out the grants to single accounts, since the owner's cannot be told from them.
func groupGrants(value, bucket any) []part {
	return slices.DeleteFunc(eachBlock(value, bucket), func(p part) bool { return !strings.Contains(diff.Text(diff.Get(p.value, "uri")), "/global/") })
}

// azureRoutes leaves out those that AKS makes for its nodes' pods.
func azureRoutes(value, table any) []part {
	return slices.DeleteFunc(keyedBy("name")(value, table), func(p part) bool { return strings.HasPrefix(p.key, "aks-") })
}

// armorRules leaves out the rule that every Cloud Armor policy ends with.
func armorRules(value, policy any) []part {
	return slices.DeleteFunc(keyedBy("priority")(value, policy), func(p part) bool { return p.key == "2147483647" })
}

var datasetGrantees = []string{"user_by_email", "group_by_email", "domain", "special_group", "iam_member"}

// grantees drops a member's kind, which only some of BigQuery's resources write.
func grantees(attributes ...string) func(any) []string {
	return func(values any) []string {
		var keys []string
		for _, attribute := range attributes {
			for _, name := range namesIn(values, attribute) {
				keys = append(keys, name[strings.LastIndex(name, ":")+1:])
			}
		}
		return keys
	}
}

// datasetGrants leaves out what BigQuery gives a new dataset: its project's roles, and its creator as the first owner.
func datasetGrants(value, dataset any) []part {
	hasCreator := false
	var parts []part
	for _, p := range eachBlock(value, dataset) {
		keys := grantees(datasetGrantees...)(p.value)
		email := diff.Text(diff.Get(p.value, "user_by_email"))
		isOwner := !hasCreator && diff.Get(p.value, "role") == "OWNER" && email != "" && !strings.HasSuffix(email, "@gmail.com")
		hasCreator = hasCreator || isOwner
		if len(keys) > 0 && !isOwner && !strings.HasPrefix(diff.Text(diff.Get(p.value, "special_group")), "project") {
			parts = append(parts, part{keys[0], p.value})
		}
	}
	return parts
}
