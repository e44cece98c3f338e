package cluster

import (
	"context"
	"path"
	"slices"

	"driftbot/internal/scan/terraform/live"
)

// This file takes out of a manifest the fields that the server does not know. It drops those
// without a word, and they would otherwise look as if someone had removed them.

// A schema is the part of OpenAPI that says which fields there are.
type schema struct {
	Ref        string             `json:"$ref"`
	AllOf      []*schema          `json:"allOf"`
	Properties map[string]*schema `json:"properties"`
	Items      *schema            `json:"items"`
	KeepsAll   bool               `json:"x-kubernetes-preserve-unknown-fields"`
	Kinds      []kindName         `json:"x-kubernetes-group-version-kind"`
}

type kindName struct{ Kind string }

// schemas are those of one API version, by name.
type schemas map[string]*schema

// dropUnknownFields asks for a schema, which is large, only when an object lacks a field.
func (r *reading) dropUnknownFields(ctx context.Context) {
	known := map[string]schemas{}
	for _, release := range r.out.Releases {
		for i := 0; release != nil && i < len(release.Objects); i++ {
			manifest := release.Objects[i]
			ref := manifest.Ref()
			if found := r.out.Objects[ref]; found == nil || !live.Compare(manifest, found, "").Removes {
				continue
			}
			if _, asked := known[ref.APIVersion]; !asked {
				var reply struct{ Components struct{ Schemas schemas } }
				_ = r.get(ctx, "read its schemas", nil, &reply, "openapi/v3/"+root(ref.APIVersion)) // without one, every field counts
				known[ref.APIVersion] = reply.Components.Schemas
			}
			for _, s := range known[ref.APIVersion] {
				if slices.Contains(s.Kinds, kindName{ref.Kind}) {
					known[ref.APIVersion].prune(map[string]any(manifest), s)
				}
			}
		}
	}
}

func (all schemas) prune(value any, s *schema) {
	if s != nil && len(s.AllOf) == 1 {
		s = s.AllOf[0]
	}
	if s != nil && s.Ref != "" {
		s = all[path.Base(s.Ref)]
	}
	if s == nil || s.KeepsAll {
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
		all.prune(inner, s.Properties[key])
	}
}
