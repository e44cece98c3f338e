package kube

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"driftbot/internal/drift/diff"
)

// This file finds what the cluster shows to own a field, in place of the manifest.

// The kinds of autoscaler that are looked for outside a release.
const (
	PodAutoscaler = "HorizontalPodAutoscaler"
	ScaledObject  = "ScaledObject"
)

// Owners is what the rest of the cluster says about an object.
type Owners struct {
	// Installed is when Helm last wrote the release, by the server's clock.
	Installed time.Time
	// Autoscalers are those that target it.
	Autoscalers []Object
}

// OwnersOf returns those of one of the release's objects.
func (c *Cluster) OwnersOf(release *Release, ref Ref) Owners {
	owners := Owners{Installed: release.Written}
	for _, o := range c.Autoscalers {
		kind := o.Text("spec", "scaleTargetRef", "kind")
		isKind := kind == ref.Kind || kind == "" && ref.Kind == "Deployment"
		if isKind && o.Ref().Namespace == ref.Namespace && o.Text("spec", "scaleTargetRef", "name") == ref.Name {
			owners.Autoscalers = append(owners.Autoscalers, o)
		}
	}
	return owners
}

// scaleTo reports whether an autoscaler may have set this number of replicas. Most cannot stop a workload.
func (o Owners) scaleTo(replicas string) bool {
	if replicas != "0" {
		return slices.ContainsFunc(o.Autoscalers, func(a Object) bool { return a.allows(replicas) })
	}
	if at := slices.IndexFunc(o.Autoscalers, func(a Object) bool { return a.Text("kind") == ScaledObject }); at >= 0 {
		scaled := o.Autoscalers[at]
		isPaused := scaled.Text("metadata", "annotations", "autoscaling.keda.sh/paused-replicas") == "0"
		return diff.IsZero(scaled.Get("spec", "minReplicaCount")) || scaled.Get("spec", "idleReplicaCount") != nil || isPaused
	}
	return slices.ContainsFunc(o.Autoscalers, func(a Object) bool {
		return a.Text("kind") != PodAutoscaler || a.Text("spec", "minReplicas") == "0" || a.isKEDAs()
	})
}

// allows reports whether the number is no more than an autoscaler may set.
func (o Object) allows(replicas string) bool {
	most, err := strconv.Atoi(o.Text("spec", "maxReplicas"))
	count, _ := strconv.Atoi(replicas) // a workload that names none has the default
	return err != nil || count <= most
}

var kedaMetric = regexp.MustCompile(`^s\d+-`)

// isKEDAs knows the autoscaler that KEDA makes, beside which KEDA itself scales to zero.
func (o Object) isKEDAs() bool {
	return o.Text("metadata", "ownerReferences", "0", "kind") == ScaledObject || strings.HasPrefix(o.Ref().Name, "keda-hpa-") ||
		kedaMetric.MatchString(o.Text("spec", "metrics", "0", "external", "metric", "name"))
}

// injections are what an object's labels and annotations ask a program to put into it.
type injections struct{ authority, sidecars, reloads bool }

var (
	asksForAuthority = regexp.MustCompile(`/inject-(ca-from|apiserver-ca|cabundle|trusted-cabundle)`)
	asksForSidecars  = regexp.MustCompile(`inject`)
	asksForReloads   = regexp.MustCompile(`reloader\.stakater\.com/(auto|reload|search)`)
)

func injectionsOf(o Object) injections {
	var asked injections
	for _, metadata := range []any{o.Get("metadata"), o.Get("spec", "template", "metadata")} {
		diff.Walk([]any{diff.Get(metadata, "labels"), diff.Get(metadata, "annotations")}, func(path diff.Path, value any) {
			switch key := path.Name(); {
			case value == "false", value == "disabled":
			case asksForAuthority.MatchString(key):
				asked.authority = true
			case asksForSidecars.MatchString(key):
				asked.sidecars = true
			case asksForReloads.MatchString(key):
				asked.reloads = true
			}
		})
	}
	return asked
}

// ownsField reports whether a field is left for a program to fill, whatever the manifest has there.
func (i injections) ownsField(key string, wanted any) bool {
	if key == "caBundle" {
		return i.authority || isBlank(wanted, true)
	}
	return i.authority && (key == "service-ca.crt" || key == "ca-bundle.crt")
}

// ownsElement reports whether a new element of a list is what was asked for.
func (i injections) ownsElement(list string, element any) bool {
	if list == "env" {
		return i.reloads && strings.HasPrefix(diff.Text(diff.Get(element, "name")), "STAKATER_")
	}
	return i.sidecars && slices.Contains([]string{"containers", "initContainers", "volumes"}, list)
}

// isBlank reports whether the value holds nothing but white space.
func isBlank(value any, isEncoded bool) bool {
	return !slices.ContainsFunc(diff.Scalars(value), func(text string) bool {
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && isEncoded {
			text = string(decoded)
		}
		return text != Blank && strings.TrimSpace(text) != ""
	})
}

// emptyPlaceholders takes out of a Secret or ConfigMap what was put where its manifest has nothing: in an empty key, or anywhere if it has no data at all.
func emptyPlaceholders(kind string, wanted, live map[string]any) {
	if kind != "Secret" && kind != "ConfigMap" {
		return
	}
	isEncoded := kind == "Secret"
	isAllBlank := isBlank(wanted["data"], isEncoded) && isBlank(wanted["binaryData"], true)
	for _, section := range []string{"data", "binaryData"} {
		if isAllBlank && !isBlank(live[section], false) {
			live[section] = wanted[section]
			continue
		}
		placeholders, _ := wanted[section].(map[string]any)
		filled, _ := live[section].(map[string]any)
		for key, value := range placeholders {
			if filled[key] != nil && isBlank(value, isEncoded) {
				filled[key] = value
			}
		}
	}
}
