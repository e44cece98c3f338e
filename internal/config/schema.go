package config

import (
	"encoding"
	"encoding/json"
	"maps"
	"reflect"

	"github.com/elliotchance/pie/v2"
	"github.com/google/jsonschema-go/jsonschema"

	"driftbot/internal/drift"
)

// RepositorySchema returns the JSON Schema of .driftbot.yaml.
func RepositorySchema(engines []Engine) ([]byte, error) {
	return schemaOf[Repository]("A repository's .driftbot.yaml", engines)
}

// OperatorSchema returns the JSON Schema of the operator's file.
func OperatorSchema() ([]byte, error) {
	return schemaOf[Operator]("driftbot's operator configuration", nil)
}

func schemaOf[T any](title string, engines []Engine) ([]byte, error) {
	known := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[Duration](): {Type: "string", Examples: []any{"30m", "7d"}},
		reflect.TypeFor[Date]():     {Type: "string", Examples: []any{"2027-03-01"}},
		reflect.TypeFor[Value]():    {Types: []string{"string", "number", "boolean", "null"}},
		reflect.TypeFor[Settings](): {Types: []string{"array", "object", "string"}},
	}
	for enum, words := range choices(engines) {
		known[enum] = &jsonschema.Schema{Type: "string", Enum: pie.Map(words, func(word string) any { return word })}
	}
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: known})
	if err != nil {
		return nil, err
	}
	loosen(schema, reflect.TypeFor[T]())
	schema.Schema = "https://json-schema.org/draft/2020-12/schema"
	schema.Title = title
	text, err := json.MarshalIndent(schema, "", "  ")
	return append(text, '\n'), err
}

// loosen makes the schema allow the shorter spellings that the decoder does, so that an editor flags only real mistakes.
func loosen(schema *jsonschema.Schema, t reflect.Type) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case schema.Items != nil:
		loosen(schema.Items, t.Elem())
		listOrOne := []*jsonschema.Schema{{Type: "array", Items: schema.Items}, schema.Items.CloneSchemas()}
		*schema = jsonschema.Schema{Description: schema.Description, AnyOf: listOrOne}
	case t.Kind() == reflect.Map && t.Elem().Kind() == reflect.String:
		schema.AdditionalProperties = &jsonschema.Schema{Types: []string{"string", "number", "boolean"}}
	case schema.Properties != nil:
		schema.PatternProperties = map[string]*jsonschema.Schema{"^x-": {}}
		for _, field := range reflect.VisibleFields(t) {
			if property := schema.Properties[keyOf(field)]; property != nil {
				loosen(property, field.Type)
			}
		}
		if reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
			schema.Type, schema.Types = "", []string{"object", "string"}
		}
	}
}

// choices lists the words that each enumerated type accepts, engines too.
func choices(engines []Engine) map[reflect.Type][]string {
	all := maps.Clone(enums)
	all[reflect.TypeFor[drift.Engine]()] = engineNames(engines)
	return all
}
