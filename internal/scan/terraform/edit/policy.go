package edit

import (
	"maps"
	"slices"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
)

// This file edits the data source in which most AWS policies are written.

const policyDocument = "aws_iam_policy_document"

// policy has the data source's type, name and attribute as the position's keys.
func (e *editor) policy(p position, c change) {
	block := p.scope.Block("data", policyDocument, code.Text(p.keys[1]))
	from, wasDocument := diff.Document(diff.Text(c.from))
	to, isDocument := diff.Document(diff.Text(c.to))
	if block == nil || !wasDocument || !isDocument {
		e.giveUp(p.expr.Range(), c, isComputed)
		return
	}
	p.keys = p.keys[:2]
	users := slices.Concat(p.users, e.usersOf(p, "data"))
	inside := position{scope: p.scope, depth: p.depth, own: append(slices.Clip(p.own), block), users: users}
	e.body(inside, block, change{path: c.path, from: asPolicyBlocks(from), to: asPolicyBlocks(to)})
}

// policyWords has the data source's name for each of a statement's.
var policyWords = map[string]string{
	"Sid": "sid", "Effect": "effect", "Action": "actions", "NotAction": "not_actions",
	"Resource": "resources", "NotResource": "not_resources",
}

func asPolicyBlocks(document any) any {
	var statements []any
	for _, statement := range asList(diff.Get(document, "Statement")) {
		block := map[string]any{
			"principals":     principalBlocks(diff.Get(statement, "Principal")),
			"not_principals": principalBlocks(diff.Get(statement, "NotPrincipal")),
			"condition":      conditionBlocks(diff.Get(statement, "Condition")),
		}
		for word, name := range policyWords {
			if value := diff.Get(statement, word); !diff.IsEmpty(value) {
				block[name] = value
			}
		}
		statements = append(statements, block)
	}
	return map[string]any{"statement": statements}
}

func principalBlocks(principal any) []any {
	if principal == "*" {
		return []any{map[string]any{"type": "*", "identifiers": []any{"*"}}}
	}
	byType, _ := principal.(map[string]any)
	var blocks []any
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		blocks = append(blocks, map[string]any{"type": ownWord(name), "identifiers": byType[name]})
	}
	return blocks
}

func conditionBlocks(condition any) []any {
	byTest, _ := condition.(map[string]any)
	var blocks []any
	for _, test := range slices.Sorted(maps.Keys(byTest)) {
		byVariable, _ := byTest[test].(map[string]any)
		for _, variable := range slices.Sorted(maps.Keys(byVariable)) {
			blocks = append(blocks, map[string]any{"test": ownWord(test), "variable": ownWord(variable), "values": byVariable[variable]})
		}
	}
	return blocks
}

// ownWord is a text that is no value of the resource: a key of its policy, or one of a provider's choices.
type ownWord string
