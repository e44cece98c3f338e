package kube

import (
	"cmp"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/diff"
)

// This file brings a manifest and a live object into one form.

// Two kinds of emptiness mean something, and need a text to be told from a missing value.
const (
	// Everything stands for an empty selector or rule, which selects everything, where a missing one selects nothing.
	Everything = "{}"
	// Blank stands for a key or a variable that is there and empty.
	Blank = `""`
)

var (
	selectors = []string{"podSelector", "namespaceSelector", "labelSelector", "objectSelector", "ingress", "egress"}
	// userKeyed maps hold keys of the user's choice.
	userKeyed = []string{"data", "stringData", "binaryData", "labels", "matchLabels", "annotations"}
	// bookkeeping is what Helm, kubectl and the control plane note among an object's labels and annotations.
	bookkeeping = regexp.MustCompile(`^(meta\.helm\.sh/release-name(space)?|kubectl\.kubernetes\.io/(last-applied-configuration|restartedAt)` +
		`|deployment\.kubernetes\.io/revision|deprecated\.daemonset\.template\.generation|kubernetes\.io/(change-cause|metadata\.name|service-account\.uid)` +
		`|pv\.kubernetes\.io/.*|volume\.(beta\.)?kubernetes\.io/(storage-provisioner|storage-resizer|selected-node)|control-plane\.alpha\.kubernetes\.io/leader)$`)
)

// content is what a person can mean of an object.
func content(o Object) map[string]any {
	fields, _ := normalized("", map[string]any(o), false).(map[string]any)
	delete(fields, "status")
	delete(fields, "apiVersion")
	delete(fields, "kind")
	fields["metadata"] = map[string]any{"labels": diff.Get(fields, "metadata", "labels"), "annotations": diff.Get(fields, "metadata", "annotations")}
	if spec, _ := fields["spec"].(map[string]any); o.Text("kind") == "PodDisruptionBudget" && spec["selector"] != nil && diff.IsEmpty(spec["selector"]) {
		spec["selector"] = Everything
	}
	if plain, isSet := o["stringData"].(map[string]any); isSet {
		data, _ := fields["data"].(map[string]any)
		if data == nil {
			data = map[string]any{}
		}
		for key, text := range plain {
			data[key] = orBlank(base64.StdEncoding.EncodeToString([]byte(diff.Text(text))))
		}
		fields["data"] = data
		delete(fields, "stringData")
	}
	return fields
}

func orBlank(value any) any {
	if value == "" {
		return Blank
	}
	return value
}

// normalized copies a value, without bookkeeping and the defaults in its lists.
func normalized(name string, value any, inList bool) any {
	switch v := value.(type) {
	case []any:
		list := pie.Map(v, func(element any) any { return normalized(name, element, true) })
		if name == "env" {
			return withoutOverridden(list)
		}
		return list
	case map[string]any:
		if slices.Contains(userKeyed, name) {
			return ownKeys(name, v)
		}
		fields := map[string]any{}
		for key, inner := range v {
			isNoise := inList && isCommonDefault(key, inner) || key == "managedFields" || key == "creationTimestamp"
			if inner != nil && !isNoise {
				fields[key] = normalized(key, inner, inList)
			}
		}
		if older := fields["serviceAccount"]; older != nil && fields["containers"] != nil { // the server keeps a pod's two names for it alike
			fields["serviceAccountName"] = cmp.Or(diff.Text(fields["serviceAccountName"]), diff.Text(older))
			delete(fields, "serviceAccount")
		}
		if slices.Contains(selectors, name) && diff.IsEmpty(fields) {
			return Everything
		}
		return fields
	}
	return value
}

func ownKeys(name string, all map[string]any) map[string]any {
	own := map[string]any{}
	for key, value := range all {
		if !isMetadata(name) || !bookkeeping.MatchString(key) {
			own[key] = orBlank(value)
		}
	}
	return own
}

func isMetadata(name string) bool { return name == "labels" || name == "annotations" }

// withoutOverridden keeps the last variable of each name, which is the one that a container gets.
func withoutOverridden(variables []any) []any {
	last := map[string]int{}
	for i, variable := range variables {
		last[diff.Text(diff.Get(variable, "name"))] = i
	}
	kept := []any{}
	for i, variable := range variables {
		if name := diff.Text(diff.Get(variable, "name")); name == "" || last[name] == i {
			kept = append(kept, variable)
		}
	}
	return kept
}

// withNamedVariables keys each container's variables by their names, which a report may show where it hides their values.
func withNamedVariables(fields map[string]any) map[string]any {
	named := maps.Clone(fields)
	for key, value := range fields {
		switch v := value.(type) {
		case map[string]any:
			named[key] = withNamedVariables(v)
		case []any:
			list, variables := slices.Clone(v), map[string]any{}
			for i, element := range v {
				if inner, isMap := element.(map[string]any); isMap {
					list[i] = withNamedVariables(inner)
					variables[diff.Text(inner["name"])] = valueOf(inner)
				}
			}
			named[key] = list
			if key == "env" && len(variables) == len(v) {
				named[key] = variables
			}
		}
	}
	return named
}

func valueOf(variable map[string]any) any {
	switch {
	case variable["valueFrom"] != nil:
		return variable["valueFrom"]
	case variable["value"] == nil:
		return Blank
	}
	return orBlank(variable["value"])
}
