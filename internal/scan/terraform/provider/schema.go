package provider

import (
	"regexp"

	"google.golang.org/protobuf/encoding/protowire"

	"driftbot/internal/scan/terraform/relay"
)

// This file reads a provider's schema, as far as a type is asked for.

// A schema has each type's message by its name.
type schema struct{ resources, data, lists map[string][]byte }

func indexSchema(whole []byte) schema {
	const resources, data, lists = 2, 3, 9
	return schema{resources: byName(whole, resources), data: byName(whole, data), lists: byName(whole, lists)}
}

func byName(whole []byte, number protowire.Number) map[string][]byte {
	const key, value = 1, 2
	types := map[string][]byte{}
	for _, entry := range relay.Fields(whole, number) {
		types[string(relay.Field(entry, key))] = relay.Field(entry, value)
	}
	return types
}

// A Block is the attributes of a type, or of a block in it.
type Block struct {
	Attributes []Attribute
	Blocks     map[string]Block
}

// An Attribute is one that code has to set, may set, or can only read.
type Attribute struct {
	Name                                            string
	IsRequired, IsOptional, IsComputed, IsSensitive bool
	IsDeprecated                                    bool
	// IsList is also true of a set.
	IsList bool
}

var listShape = regexp.MustCompile(`^\["(list|set)"`)

// blockOf reads a type's schema, or a nested block. Both have their Block in one field.
func blockOf(holder []byte) Block {
	const content, attributes, blocks = 2, 2, 3
	const name, shape, required, optional, computed, sensitive, deprecated = 1, 2, 4, 5, 6, 7, 9
	message := relay.Field(holder, content)
	block := Block{Blocks: map[string]Block{}}
	for _, attribute := range relay.Fields(message, attributes) {
		is := func(flag protowire.Number) bool { return relay.Field(attribute, flag) != nil }
		block.Attributes = append(block.Attributes, Attribute{
			Name:       string(relay.Field(attribute, name)),
			IsRequired: is(required), IsOptional: is(optional), IsComputed: is(computed), IsSensitive: is(sensitive),
			IsDeprecated: is(deprecated), IsList: listShape.Match(relay.Field(attribute, shape)),
		})
	}
	for _, nested := range relay.Fields(message, blocks) {
		block.Blocks[string(relay.Field(nested, name))] = blockOf(nested)
	}
	return block
}

// Marks returns the mask of what is sensitive in a value of the block, as a plan has it.
func (b Block) Marks(value any) any {
	if list, isList := value.([]any); isList {
		marks := make([]any, len(list))
		for at, element := range list {
			marks[at] = b.Marks(element)
		}
		return marks
	}
	values, _ := value.(Values)
	marks := Values{}
	for _, attribute := range b.Attributes {
		if attribute.IsSensitive && values[attribute.Name] != nil {
			marks[attribute.Name] = true
		}
	}
	for name, nested := range b.Blocks {
		if values[name] != nil {
			marks[name] = nested.Marks(values[name])
		}
	}
	return marks
}
