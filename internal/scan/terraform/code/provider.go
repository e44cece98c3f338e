package code

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"driftbot/internal/drift/diff"
)

// This file works out a provider's settings, which often come from the stack's own resources.

// Provider returns a provider's settings as a JSON object, in which a block is an object too. Without a block it has none.
// isKnown is false when a setting that matters cannot be worked out.
func (e *Evaluation) Provider(module []string, name, alias string, matters func(setting string) bool) (settings []byte, isKnown bool) {
	s := e.moduleScope(strings.Join(module, "."))
	if s == nil {
		return nil, false
	}
	found := map[string]cty.Value{}
	for _, block := range s.module.blocks("provider", "name") {
		if block.Labels[0] == name && literal(block.Body, "alias") == alias {
			s.readSettings(block.Body, matters, found)
		}
	}
	settings = asJSON(found)
	return settings, settings != nil
}

// asJSON returns nil unless every setting is known.
func asJSON(settings map[string]cty.Value) []byte {
	object := cty.ObjectVal(settings)
	if !object.IsWhollyKnown() {
		return nil
	}
	text, _ := json.Marshal(ctyjson.SimpleJSONValue{Value: object}) // it gives nil for what JSON cannot hold
	return text
}

func (s *Scope) readSettings(body hcl.Body, matters func(string) bool, into map[string]cty.Value) {
	attributes, _ := body.JustAttributes() // it complains of blocks, and still returns the attributes
	for name, attribute := range attributes {
		if matters(name) {
			into[name] = s.Value(attribute.Expr)
		}
	}
	for _, block := range nativeBlocksIn(body) {
		switch {
		case block.Type == "dynamic" && slices.ContainsFunc(block.Labels, matters):
			into[block.Labels[0]] = cty.DynamicVal
		case matters(block.Type):
			inner := map[string]cty.Value{}
			s.readSettings(block.Body, everything, inner)
			into[block.Type] = cty.ObjectVal(inner)
		}
	}
}

// A Recorded is one instance of a resource or a data source, as a plan has read it.
type Recorded struct {
	// Module is the names of the calls on the way to it, joined by dots.
	Module     string
	IsData     bool
	Type, Name string
	// Key is nil, a json.Number or a string.
	Key    any
	Values func() any
}

// recorded returns what an expression that starts with these two names refers to.
func (s *Scope) recorded(root, name string) cty.Value {
	if root == "module" {
		return s.outputs(name)
	}
	byName := map[string][]Recorded{}
	for _, r := range s.given.State {
		if r.Module == s.key && (root == "data" && r.IsData && r.Type == name || !r.IsData && r.Type == root && r.Name == name) {
			byName[r.Name] = append(byName[r.Name], r)
		}
	}
	members := map[string]cty.Value{}
	for own, instances := range byName {
		members[own] = instancesOf(instances)
	}
	switch {
	case len(members) == 0:
		return cty.DynamicVal
	case root == "data":
		return cty.ObjectVal(members)
	}
	return members[name]
}

func instancesOf(instances []Recorded) cty.Value {
	keyed := map[string]cty.Value{}
	for _, r := range instances {
		if r.Key == nil {
			return fromData(r.Values())
		}
		keyed[diff.Text(r.Key)] = fromData(r.Values())
	}
	if _, isCounted := instances[0].Key.(json.Number); !isCounted {
		return cty.ObjectVal(keyed)
	}
	list := make([]cty.Value, len(keyed))
	for i := range list {
		list[i] = keyed[strconv.Itoa(i)]
		if list[i] == cty.NilVal {
			return cty.DynamicVal
		}
	}
	return cty.TupleVal(list)
}

func (s *Scope) outputs(call string) cty.Value {
	called := s.called(call)
	if called == nil {
		return cty.DynamicVal
	}
	outputs := map[string]cty.Value{}
	for _, name := range called.module.names("output") {
		outputs[name] = s.Resolve("module", call, name).value()
	}
	return cty.ObjectVal(outputs)
}
