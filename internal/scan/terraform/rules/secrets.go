package rules

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/prose"
)

// secretRules are about secrets coming back, being overwritten and being rotated.
var secretRules = hazard.Rules[*Resource]{
	{
		Name: "secret-recreate", Risk: drift.High, When: "a secret was deleted outside",
		Label:     "secret re-create",
		Text:      "It is a **secret that was deleted outside {tool}**, and applying re-creates it. If the deletion was deliberate, remove it from the code instead.",
		Checklist: "Re-creating the secret {address} is harmless", Implies: []string{"recreate"},
		Applies: func(s *Resource) bool { return s.has(catalog.Secret) && s.Recreates() },
	},
	{
		Name: "secret-new", Risk: drift.Medium, When: "an access key or a token is created for an identity",
		Label: "new credential",
		Text:  "It is a **new credential**, with which its holder can act as that identity.",
		Applies: func(s *Resource) bool {
			return s.isNew() && s.has(catalog.GeneratedSecret) && s.isOf(catalog.Access) && s.Type != "tls_private_key"
		},
	},
	{
		Name: "secret-new", Risk: drift.Low, When: "any other secret is created for the first time",
		Label:   "new secret",
		Text:    "It is a new secret, so whatever needs it has to be given access.",
		Applies: func(s *Resource) bool { return s.has(catalog.Secret) && s.isNew() },
	},
	{
		Name: "secret-overwrite", Risk: drift.High, When: "a secret's value was changed outside, in an environment variable too",
		Label:     "overwrites secret",
		Text:      "Its **secret value was changed outside {tool}**. Applying overwrites it, which undoes a rotation and locks out whatever uses the new value.",
		Checklist: "Overwriting the secret in {address} is safe, or the code gets the new value", Implies: []string{"reverts-manual-change"},
		Applies: func(s *Resource) bool {
			return s.Edits() && s.Changes(func(leaf diff.Leaf) bool {
				return diff.FromOutside(leaf) && (s.isSecretValue(leaf) || isSecretVariable(leaf))
			})
		},
	},
	{
		Name: "secret-rotation", Risk: drift.Medium,
		When:      "a pipeline or a connection gets a new copy of a secret that is issued elsewhere",
		Label:     "renews a secret",
		Text:      "Applying **gives it a new value of its secret**, which must already work where it is used.",
		Checklist: "Everything that uses {address} will get the new value", Implies: []string{"destroy"},
		Applies: func(s *Resource) bool {
			return s.has(catalog.SecretCopy) && s.Edits() && s.Changes(func(leaf diff.Leaf) bool {
				return s.isSecretValue(leaf) && !diff.FromOutside(leaf)
			})
		},
	},
	{
		Name: "secret-rotation", Risk: drift.High, When: "a password, key or secret gets a new value",
		Label:     "rotates secret",
		Text:      "Applying **rotates this secret**, so whatever holds the old value stops working{detail}.",
		Checklist: "Everything that uses {address} will get the new value", Implies: []string{"destroy"},
		Applies: func(s *Resource) bool {
			return s.Is(drift.Replace) && s.has(catalog.GeneratedSecret) ||
				s.Edits() && s.Changes(func(leaf diff.Leaf) bool {
					return s.isSecretValue(leaf) && !diff.FromOutside(leaf) && leaf.Kind != drift.Computed
				})
		},
		Detail: usedBy,
	},
	{
		Name: "secret-rotation", Risk: drift.High, When: "a secret's value is known only after applying",
		Label:     "may rotate secret",
		Text:      "Applying **may rotate this secret**, whose value is not known yet. If it does, whatever holds the old value stops working{detail}.",
		Checklist: "Everything that uses {address} will get the new value", Implies: []string{"destroy"},
		Applies: func(s *Resource) bool {
			return s.Edits() && s.Changes(func(leaf diff.Leaf) bool { return s.isSecretValue(leaf) && !diff.FromOutside(leaf) })
		},
		Detail: usedBy,
	},
}

func isSecretAttribute(name string) bool {
	name = strings.TrimSuffix(name, "_wo_version")
	endsIn := func(end string) bool { return strings.HasSuffix(name, end) }
	return name == "secret" || name == "api_key" || slices.ContainsFunc(secretEndings, endsIn)
}

var secretEndings = []string{"password", "client_secret", "shared_secret", "app_secret", "auth_token", "preshared_key"}

func (s *Resource) isSecretValue(leaf diff.Leaf) bool {
	if len(leaf.Path) == 0 || s.isOf(catalog.Inert) {
		return false
	}
	if !s.has(catalog.Secret) {
		if leaf.Kind != drift.Modified || !isSecretAttribute(leaf.Path.Name()) {
			return false
		}
		_, isFlag := leaf.After.(bool)
		isUsers := inEnvironment(leaf) || helmValues(leaf) || leaf.Path.Has("tags", "tags_all", "labels", "data")
		return !isFlag && !isUsers
	}
	if onlyAdds(leaf) {
		return false
	}
	name := leaf.Path.Name()
	return leaf.Sensitive || leaf.Path.Has("data", "stringData", "binary_data", "secret_string", "secret_data") ||
		slices.Contains([]string{"value", "data_json", "plaintext_value"}, leaf.Path[0].Key) ||
		strings.HasSuffix(name, "_wo_revision") || strings.HasSuffix(name, "_wo_version") // which sends a value that no plan has
}

// onlyAdds reports whether every value that was there stays. A marked map is one leaf, whatever happened in it.
func onlyAdds(leaf diff.Leaf) bool {
	inside := diff.Compare(diff.Input{Before: leaf.Before, After: leaf.After})
	return leaf.Kind != drift.Computed && !slices.ContainsFunc(inside, func(part diff.Leaf) bool { return part.Kind != drift.Added })
}

func usedBy(s *Resource) prose.Text {
	if s.Dependents == nil || len(s.Dependents()) == 0 {
		return ""
	}
	return "; it is used by " + prose.QuoteList(s.Dependents(), 5)
}

var inEnvironment = diff.Under("environment", "environment_variables", "environment_variable", "env", "env_variables", "app_settings")

// isSecretVariable picks out another value for a variable that is named like a secret. A marked map is one leaf, so it looks inside.
func isSecretVariable(leaf diff.Leaf) bool {
	if !inEnvironment(leaf) || leaf.Kind != drift.Modified {
		return false
	}
	isRotated := func(part diff.Leaf) bool {
		name := part.Path.Name()
		if name == "value" {
			name = diff.Text(part.Within[diff.Was]["name"])
		}
		return part.Kind == drift.Modified && redact.SecretName(name)
	}
	return isRotated(leaf) || slices.ContainsFunc(diff.Compare(diff.Input{Before: leaf.Before, After: leaf.After}), isRotated)
}
