package client

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/kube"
)

// This file takes out of a manifest the fields that the server does not know. It drops those
// without a word, and they would otherwise look as if someone had removed them. Likewise it
// takes a custom resource's defaults out of the live object.

// A schema is the part of OpenAPI that says which fields there are.
type schema struct {
	Ref        string             `json:"$ref"`
	AllOf      []*schema          `json:"allOf"`
	Properties map[string]*schema `json:"properties"`
	Items      *schema            `json:"items"`
	Default    any                `json:"default"`
	// Others is a schema, or a flag.
	Others   json.RawMessage `json:"additionalProperties"`
	KeepsAll bool            `json:"x-kubernetes-preserve-unknown-fields"`
	Kinds    []kindName      `json:"x-kubernetes-group-version-kind"`
}

type kindName struct{ Kind string }

// schemas are those of one API version, by name.
type schemas map[string]*schema

// applySchemas asks for a schema, which is large, only when an object seems edited.
func (r *reading) applySchemas(ctx context.Context) {
	known := map[string]schemas{}
	apply := func(manifest kube.Object, owners kube.Owners) {
		ref := manifest.Ref()
		found := r.out.Objects[ref]
		if found == nil {
			return
		}
		if edits := kube.Compare(manifest, found, owners); !edits.Exist() || edits.OnlyMarks {
			return
		}
		if _, asked := known[ref.APIVersion]; !asked {
			var reply struct{ Components struct{ Schemas schemas } }
			_ = r.get(ctx, "read its schemas", nil, &reply, "openapi/v3/"+root(ref.APIVersion)) // without one, every field counts
			known[ref.APIVersion] = reply.Components.Schemas
		}
		all := known[ref.APIVersion]
		for _, s := range all {
			if !slices.Contains(s.Kinds, kindName{ref.Kind}) {
				continue
			}
			all.prune(map[string]any(manifest), s)
			if ref.IsCustom() {
				all.dropDefaults(map[string]any(manifest), map[string]any(found), s)
			}
		}
	}
	for _, release := range r.installed() {
		for _, manifest := range release.Objects {
			apply(manifest, r.out.OwnersOf(release, manifest.Ref()))
		}
		for _, definition := range release.Definitions {
			apply(definition, kube.Owners{})
		}
	}
}

func (all schemas) resolve(s *schema) *schema {
	if s != nil && len(s.AllOf) == 1 {
		s = s.AllOf[0]
	}
	if s != nil && s.Ref != "" {
		// Where a definition takes a schema or something else, the server describes neither.
		name, _, _ := strings.Cut(path.Base(s.Ref), "OrArray")
		s = all[strings.TrimSuffix(name, "OrBool")]
	}
	return s
}

func (s *schema) of(key string) *schema {
	if len(s.Properties) > 0 {
		return s.Properties[key]
	}
	others, _ := kube.Decode[*schema](s.Others) // a flag describes nothing
	return others
}

func (all schemas) prune(value any, s *schema) {
	if s = all.resolve(s); s == nil || s.KeepsAll {
		return
	}
	list, _ := value.([]any)
	for _, element := range list {
		all.prune(element, s.Items)
	}
	fields, _ := value.(map[string]any)
	for key, inner := range fields {
		if len(s.Properties) > 0 && s.Properties[key] == nil {
			delete(fields, key)
		}
		all.prune(inner, s.of(key))
	}
}

func (all schemas) dropDefaults(manifest, found any, s *schema) {
	if s = all.resolve(s); s == nil {
		return
	}
	list, _ := found.([]any)
	for i, element := range list {
		all.dropDefaults(diff.Child(manifest, diff.Index(i)), element, s.Items)
	}
	fields, _ := found.(map[string]any)
	for key, inner := range fields {
		wanted, own := diff.Get(manifest, key), s.of(key)
		if wanted == nil && own != nil && own.Default != nil && diff.Canonical(own.Default) == diff.Canonical(inner) {
			delete(fields, key)
		}
		all.dropDefaults(wanted, inner, own)
	}
}
