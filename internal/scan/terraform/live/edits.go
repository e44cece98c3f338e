package live

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"driftbot/internal/diff"
)

// Edits are an object as a manifest wants it, and with what was done to it by hand. Nothing else differs between them.
type Edits struct {
	Wanted, Found map[string]any
	// By made the last of the edits. Its Name is "" when the cluster does not know, as for a field that was removed.
	By Manager
	// Removes means that a field of the manifest is missing.
	Removes bool
}

// Compare finds the edits. autoscaler is the kind of object that sets its number of replicas, or "".
func Compare(manifest, found Object, autoscaler string) Edits {
	wanted, live := content(manifest), content(found)
	// Scaling to 0 leaves no manager, and a HorizontalPodAutoscaler never does it.
	isStopped := found.Text("spec", "replicas") == "0" && (autoscaler == "" || autoscaler == "HorizontalPodAutoscaler")
	spec, _ := wanted["spec"].(map[string]any)
	if !isStopped && autoscaler != "" {
		wanted, live = withoutReplicas(wanted), withoutReplicas(live)
	}
	// Nobody has edited such a spec, so whatever differs is the doing of a webhook or the server.
	if found.Text("metadata", "generation") == "1" {
		delete(wanted, "spec")
		delete(live, "spec")
	}
	var c comparison
	edited := c.fields(wanted, live, managersOf(found), "")
	if own, _ := edited["spec"].(map[string]any); isStopped && own != nil && spec["replicas"] == nil && found.Ref().IsWorkload() {
		own["replicas"] = json.Number("0")
	}
	edits := Edits{Wanted: withNamedVariables(wanted), Found: withNamedVariables(edited), Removes: c.removes}
	edits.By, _ = c.editors.latest()
	return edits
}

// ignoredMetadata is what Helm, kubectl and the server note on an object.
var ignoredMetadata = []string{
	"meta.helm.sh/release-name", "meta.helm.sh/release-namespace", "kubectl.kubernetes.io/last-applied-configuration", "kubectl.kubernetes.io/restartedAt",
	"deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation", "kubernetes.io/change-cause", "caBundle", "creationTimestamp",
}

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
	if plain, isSet := fields["stringData"].(map[string]any); isSet {
		data, _ := fields["data"].(map[string]any)
		if data == nil {
			data = map[string]any{}
		}
		for key, text := range plain {
			data[key] = base64.StdEncoding.EncodeToString([]byte(diff.Text(text)))
		}
		fields["data"] = data
		delete(fields, "stringData")
	}
	return fields
}

// Everything stands for an empty selector or rule, which selects everything, where a missing one selects nothing.
const Everything = "{}"

var (
	selectors = []string{"podSelector", "namespaceSelector", "labelSelector", "objectSelector", "ingress", "egress"}
	// defaults are what the server fills in. Without them, a list that somebody replaced differs only where they changed it.
	defaults = map[string]string{
		"protocol": "TCP", "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File", "defaultMode": "420", "scheme": "HTTP",
		"apiGroup": "rbac.authorization.k8s.io", "dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler", "volumeMode": "Filesystem",
		"externalTrafficPolicy": "Cluster", "internalTrafficPolicy": "Cluster", "sessionAffinity": "None", "allocateLoadBalancerNodePorts": "true",
	}
	// keptWhenZero are fields that the server stores even as false or 0, since a missing one means something else.
	keptWhenZero = []string{"allowPrivilegeEscalation", "automountServiceAccountToken", "enableServiceLinks", "backoffLimit", "revisionHistoryLimit"}
	// userKeyed maps hold keys of the user's choice.
	userKeyed = []string{"data", "stringData", "binaryData", "labels", "matchLabels"}
)

func isDefault(key string, value any) bool {
	return defaults[key] != "" && defaults[key] == diff.Text(value)
}

// normalized copies a value, without bookkeeping and the defaults in its lists.
func normalized(name string, value any, inList bool) any {
	switch v := value.(type) {
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = normalized(name, element, true)
		}
		return list
	case map[string]any:
		if slices.Contains(userKeyed, name) {
			return maps.Clone(v)
		}
		fields := map[string]any{}
		for key, inner := range v {
			isNoise := inList && isDefault(key, inner) || key == "managedFields" || slices.Contains(ignoredMetadata, key)
			if inner != nil && !isNoise {
				fields[key] = normalized(key, inner, inList)
			}
		}
		if slices.Contains(selectors, name) && diff.IsEmpty(fields) {
			return Everything
		}
		return fields
	}
	return value
}

func withoutReplicas(fields map[string]any) map[string]any {
	spec, _ := fields["spec"].(map[string]any)
	delete(spec, "replicas")
	return fields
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
					variables[diff.Text(inner["name"])] = inner["value"]
					if inner["valueFrom"] != nil {
						variables[diff.Text(inner["name"])] = inner["valueFrom"]
					}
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

type comparison struct {
	editors managers
	removes bool
}

// value returns wanted, with the edits that live has.
func (c *comparison) value(wanted, live any, owners managers, name string) any {
	wantedFields, wantsMap := wanted.(map[string]any)
	liveFields, isMap := live.(map[string]any)
	wantedList, wantsList := wanted.([]any)
	liveList, isList := live.([]any)
	switch {
	case wantsMap && (isMap || live == nil):
		return c.fields(wantedFields, liveFields, owners, name)
	case wantsList && isList && !owners.ownsWhole():
		if key := listKey(wantedList, liveList); key != "" {
			return c.elements(wantedList, liveList, owners, key)
		}
	}
	isFilledIn := isDropped(wanted, name) && len(owners) == 0 // as an empty clusterIP is
	if owners.excuse() || isFilledIn || isSame(wanted, live, name) {
		return wanted
	}
	c.removes = c.removes || live == nil
	c.editors = append(c.editors, owners.people()...)
	return live
}

func (c *comparison) fields(wanted, live map[string]any, owners managers, name string) map[string]any {
	found := map[string]any{}
	for key, value := range wanted {
		if value != nil {
			found[key] = c.value(value, live[key], owners.field(key), within(name, key))
		}
	}
	for key, value := range live {
		if wanted[key] == nil && !isDefault(key, value) {
			found[key] = c.added(value, owners.field(key), within(name, key))
		}
	}
	return found
}

// within gives the keys of some maps the name of their map, which says what they are.
func within(name, key string) string {
	if slices.Contains([]string{"labels", "annotations", "limits", "requests", "hard", "capacity", "data"}, name) {
		return name
	}
	return key
}

// added returns the part of a value that somebody put there by hand. The rest is the server's defaults.
func (c *comparison) added(live any, owners managers, name string) any {
	people := owners.people()
	if name == "labels" || name == "annotations" {
		people = slices.DeleteFunc(people, func(m Manager) bool { return !interactive.MatchString(m.Name) })
	}
	if len(people) == 0 {
		return nil
	}
	switch v := live.(type) {
	case map[string]any:
		return c.fields(nil, v, people, name)
	case []any:
		var list []any
		for _, element := range v {
			if part := c.added(element, people.element(element), ""); part != nil {
				list = append(list, part)
			}
		}
		return list
	}
	if !diff.IsEmpty(live) {
		c.editors = append(c.editors, people...)
	}
	return live
}

// elements keeps the manifest's order, since the server's means nothing in a list that is keyed.
func (c *comparison) elements(wanted, live []any, owners managers, key string) []any {
	var found []any
	rest := slices.Clone(live)
	for _, element := range wanted {
		at := slices.IndexFunc(rest, func(other any) bool { return diff.Text(diff.Get(other, key)) == diff.Text(diff.Get(element, key)) })
		if at >= 0 {
			found = append(found, c.value(element, rest[at], owners.element(rest[at]), ""))
			rest = slices.Delete(rest, at, at+1)
		}
	}
	for _, element := range rest {
		if part := c.added(element, owners.element(element), ""); part != nil {
			found = append(found, part)
		}
	}
	return found
}

// listKey returns the field that tells the elements apart, or "".
func listKey(lists ...[]any) string {
	for _, key := range []string{"mountPath", "name", "containerPort", "port", "ip", "topologyKey"} {
		isKey := true
		for _, list := range lists {
			seen := map[string]bool{"": true}
			for _, element := range list {
				text := diff.Text(diff.Get(element, key))
				isKey = isKey && !seen[text]
				seen[text] = true
			}
		}
		if isKey {
			return key
		}
	}
	return ""
}

// isSame allows for how the server writes a value back.
func isSame(wanted, live any, name string) bool {
	switch {
	case live == nil:
		return isDropped(wanted, name) || name == "podSelector" && wanted == Everything
	case diff.Canonical(wanted) == diff.Canonical(live):
		return true
	case slices.Contains([]string{"limits", "requests", "hard", "capacity", "sizeLimit", "averageValue"}, name):
		a, errA := resource.ParseQuantity(diff.Text(wanted))
		b, errB := resource.ParseQuantity(diff.Text(live))
		return errA == nil && errB == nil && a.Cmp(b) == 0
	case name == "data":
		return strings.TrimSpace(diff.Text(wanted)) == strings.TrimSpace(diff.Text(live))
	}
	return diff.Text(wanted) != "" && diff.Text(wanted) == diff.Text(live)
}

// isDropped reports whether the server would store nothing for the value.
func isDropped(value any, name string) bool {
	return diff.IsZero(value) && !slices.Contains(keptWhenZero, name)
}
