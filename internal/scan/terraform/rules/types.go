package rules

import (
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/text/lazy"
)

var apiVersionSuffix = lazy.Regexp(`_v\d+((alpha|beta)\d+)?$`)

// FilledFrom has, for an attribute that a provider fills in from another, the one that the code sets.
var FilledFrom = map[string]string{"tags_all": "tags", "effective_labels": "labels", "terraform_labels": "labels", "object": "manifest"}

// TypeOf returns the type that the rules know a Terraform resource by. A
// kubernetes_secret_v1 and a manifest of kind Secret are both kubernetes_secret.
func TypeOf(resourceType string, values ...any) string {
	if !strings.HasPrefix(resourceType, "kube") {
		return catalog.TypeOf(resourceType).NameFor(values...)
	}
	if strings.HasSuffix(resourceType, "_manifest") {
		for _, value := range values {
			for _, kind := range []any{diff.Get(value, "manifest", "kind"), diff.Get(value, "object", "kind"), diff.Get(value, "kind")} {
				if kind := diff.Text(kind); kind != "" {
					return kubernetes.TypeOfKind(kind)
				}
			}
		}
	}
	return apiVersionSuffix().ReplaceAllString(resourceType, "")
}

// HoldsSecrets reports whether resources of this type exist to store or make a secret.
func HoldsSecrets(resourceType string) bool {
	known := catalog.TypeOf(resourceType)
	return known.Has(catalog.Secret) || known.Has(catalog.SecretFile)
}

// IsWorkload reports whether resources of this type run something whose health is worth a look after applying.
func IsWorkload(resourceType string) bool { return catalog.TypeOf(resourceType).Has(catalog.Workload) }
