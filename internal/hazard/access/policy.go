// Package access judges what a policy, role or binding grants, and what a change to it gives and takes.
//
// It reads IAM policies, cloud role assignments, Kubernetes roles and the policies of Vault, Consul, Nomad and Tailscale
// by their meaning, whichever tool manages them: another wording of the same access is no change.
// It does no I/O and reads no clock.
package access

import (
	"maps"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// A Policy is all that a document, a binding or a role allows and denies.
type Policy []Statement

// A Statement allows or denies each of its principals each of its actions on each of its resources.
// In a binding, the members are the principals and the role is the action.
type Statement struct {
	Deny                           bool
	Principals, Actions, Resources Names
	Conditions                     []Condition
	// ownWords means that the resources are words of this package, and no values of the resource.
	ownWords bool
	// roles are those of its actions that name a role, a managed policy or a group.
	roles []string
	// rate is set in another language than IAM's, and says what goes beyond everyday practice there.
	rate func(Statement) Kind
	// isException marks a denial that limits only the statement beside it.
	isException bool
	// spared is set on a denial that goes only in part, and has its new exceptions.
	spared []string
}

// Names is a list of patterns. An empty one leaves the matter to whatever holds the policy.
type Names struct {
	Patterns []string
	// Except means everything but these, as in NotAction.
	Except bool
}

// A Condition must hold for its statement to count.
type Condition struct {
	Operator, Key string
	Values        []string
	// isUnspoken means that it only tells statements apart, and would confuse a reader.
	isUnspoken bool
}

// Terms lists every name and value in the policy.
func (p Policy) Terms() []string {
	var terms []string
	for _, s := range p {
		terms = append(terms, slices.Concat(s.Principals.Patterns, s.Actions.Patterns, s.Resources.Patterns, valuesOf(s.Conditions))...)
	}
	return terms
}

// ReadDocument reads an IAM policy document, as JSON text or decoded. ok is false for anything else.
func ReadDocument(document any) (policy Policy, ok bool) {
	if text, isText := document.(string); isText {
		if !strings.Contains(text, "Statement") {
			return nil, false
		}
		document, _ = diff.Document(text)
	}
	statements := diff.Get(document, "Statement")
	for _, fields := range diff.Maps(statements) {
		policy = append(policy, Statement{
			Deny:       fields["Effect"] == "Deny",
			Principals: readNames(fields, "Principal"),
			Actions:    readNames(fields, "Action"),
			Resources:  readNames(fields, "Resource"),
			Conditions: readConditions(fields["Condition"]),
		})
	}
	return policy, statements != nil
}

// Binding gives a role to members. The role is a Google Cloud, Azure or Kubernetes role, or the ARN of a managed policy.
func Binding(role string, members ...string) Policy {
	return Policy{{Principals: Names{Patterns: members}, Actions: Names{Patterns: []string{role}}, roles: []string{role}}}
}

func readNames(statement map[string]any, key string) Names {
	if excepted := statement["Not"+key]; excepted != nil {
		return Names{Patterns: diff.Texts(excepted), Except: true}
	}
	return Names{Patterns: diff.Texts(statement[key])}
}

func readConditions(value any) []Condition {
	var conditions []Condition
	operators, _ := value.(map[string]any)
	for _, operator := range slices.Sorted(maps.Keys(operators)) {
		keys, _ := operators[operator].(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			conditions = append(conditions, Condition{Operator: operator, Key: key, Values: diff.Texts(keys[key])})
		}
	}
	return conditions
}
