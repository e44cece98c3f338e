package plan

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/lazy"
)

// This file writes the policy that a data source will write during the apply. A plan puts it off whenever
// something that it refers to changes, though its arguments are usually known.

// deferredPolicies turn a data source's arguments into its document. isWhole is false where they say more than that.
var deferredPolicies = map[string]func(arguments any) (document map[string]any, isWhole bool){
	"aws_iam_policy_document": awsPolicy,
	"google_iam_policy":       googlePolicy,
}

// bareReference is an expression that takes a value as it is.
var bareReference = lazy.Match(`^("\$\{)?[\w.\-\[\]"]+(\}")?$`)

func (r *reader) forecastPolicy(c *resourceChange, path diff.Path) rules.Forecast {
	sources := r.sourcesOf(c, path)
	if len(sources) != 1 {
		return rules.Forecast{}
	}
	source := r.instanceFor(c, path, sources[0])
	if source == nil || deferredPolicies[source.Type] == nil {
		return rules.Forecast{}
	}
	isWhole := true
	arguments := withStandIns(value(source.Change.After), mask(source.Change.AfterUnknown))
	diff.Walk(mask(source.Change.AfterUnknown), func(at diff.Path, isUnknown any) {
		isResult := len(at) == 1 && slices.Contains([]string{"id", "json", "minified_json", "policy_data"}, at.Name())
		isWhole = isWhole && (isUnknown != true || isResult)
	})
	// A function or a local value could make anything of it.
	isWhole = isWhole && slices.Contains(r.configured[declared(c.Address)].expression(path).references, sources[0])
	if declaration := r.source.Whole.Find(split(declared(c.Address))); declaration != nil {
		isWhole = isWhole && bareReference(declaration.Source(path.Name()))
	}
	document, isRead := deferredPolicies[source.Type](arguments)
	text, _ := json.Marshal(document) // it came from JSON
	return rules.Forecast{Values: []string{string(text)}, IsWhole: isWhole && isRead, IsSensitive: diff.Marked(sensitivity(source))}
}

// standIn takes the place of what is not known. It matches no pattern, and has a shape that is never shown.
const standIn = "(unknown)"

func withStandIns(known, unknown any) any {
	switch marks := unknown.(type) {
	case bool:
		if marks {
			return standIn
		}
	case map[string]any:
		fields, isMap := known.(map[string]any)
		for key, mark := range marks {
			if isMap {
				fields[key] = withStandIns(fields[key], mark)
			}
		}
	case []any:
		elements, _ := known.([]any)
		for i := range min(len(elements), len(marks)) {
			elements[i] = withStandIns(elements[i], marks[i])
		}
	}
	return known
}

// awsPolicy merges as the provider does: a statement replaces an earlier one with its Sid.
func awsPolicy(arguments any) (document map[string]any, isWhole bool) {
	var statements []map[string]any
	merge := func(statement map[string]any) {
		if sid := diff.Text(statement["Sid"]); sid != "" {
			statements = slices.DeleteFunc(statements, func(earlier map[string]any) bool { return earlier["Sid"] == sid })
		}
		statements = append(statements, statement)
	}
	isWhole = true
	mergeTexts := func(attributes ...string) {
		for _, attribute := range attributes {
			for _, text := range diff.Texts(diff.Get(arguments, attribute)) {
				other, isRead := diff.Document(text)
				isWhole = isWhole && isRead
				for _, statement := range diff.Maps(diff.Get(other, "Statement")) {
					merge(statement)
				}
			}
		}
	}
	mergeTexts("source_json", "source_policy_documents")
	for _, block := range diff.Maps(diff.Get(arguments, "statement")) {
		merge(awsStatement(block))
	}
	mergeTexts("override_policy_documents", "override_json")
	return map[string]any{"Statement": statements}, isWhole
}

func awsStatement(block map[string]any) map[string]any {
	texts := func(value any) []string {
		return pie.Map(diff.Texts(value), strings.NewReplacer("&{", "${").Replace) // the provider's way to write a policy's variable
	}
	statement := map[string]any{"Sid": block["sid"], "Effect": cmp.Or(diff.Text(block["effect"]), "Allow")}
	for argument, key := range map[string]string{
		"actions": "Action", "not_actions": "NotAction", "resources": "Resource", "not_resources": "NotResource",
		"principals": "Principal", "not_principals": "NotPrincipal",
	} {
		names := texts(block[argument])
		if groups := diff.Maps(block[argument]); len(groups) > 0 {
			names = pie.Flat(pie.Map(groups, func(group map[string]any) []string { return texts(group["identifiers"]) }))
		}
		if len(names) > 0 {
			statement[key] = names
		}
	}
	conditions := map[string]map[string][]string{}
	for _, condition := range diff.Maps(block["condition"]) {
		test, variable := diff.Text(condition["test"]), diff.Text(condition["variable"])
		if conditions[test] == nil {
			conditions[test] = map[string][]string{}
		}
		conditions[test][variable] = append(conditions[test][variable], texts(condition["values"])...)
	}
	statement["Condition"] = conditions
	return statement
}

func googlePolicy(arguments any) (document map[string]any, isWhole bool) {
	return map[string]any{"bindings": diff.Get(arguments, "binding")}, diff.IsEmpty(diff.Get(arguments, "audit_config"))
}
