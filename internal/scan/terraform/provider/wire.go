package provider

import (
	"bytes"
	"encoding/json"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"

	"driftbot/internal/scan/terraform/relay"
)

// This file turns values into the protocol's messages, and back.

// A message is built field by field.
type message []byte

// bytes leaves out an empty field.
func (m message) bytes(number protowire.Number, content []byte) message {
	if len(content) == 0 {
		return m
	}
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), content)
}

func (m message) text(number protowire.Number, text string) message {
	return m.bytes(number, []byte(text))
}

func (m message) number(number protowire.Number, value uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, number, protowire.VarintType), value)
}

// packed is the field of a DynamicValue that has it as MessagePack.
const packed = 1

// encode gives a block's arguments as a DynamicValue. MessagePack has no types, so only the names have to fit.
func encode(block Block, arguments Values) ([]byte, error) {
	all := Values{}
	for _, attribute := range block.Attributes {
		all[attribute.Name] = arguments[attribute.Name]
	}
	for name := range block.Blocks {
		all[name] = arguments[name]
	}
	return pack(all)
}

func pack(all Values) ([]byte, error) {
	text, err := json.Marshal(all)
	if err != nil {
		return nil, err
	}
	var value ctyjson.SimpleJSONValue
	if err := value.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	content, err := msgpack.Marshal(value.Value, value.Type())
	return message{}.bytes(packed, content), err
}

// decode reads a DynamicValue that holds an object. A null one gives nil.
func decode(dynamic []byte) (Values, error) {
	content := relay.Field(dynamic, packed)
	if len(content) == 0 {
		return nil, nil
	}
	shape, err := msgpack.ImpliedType(content)
	if err != nil {
		return nil, err
	}
	value, err := msgpack.Unmarshal(content, shape)
	if err != nil {
		return nil, err
	}
	text, err := ctyjson.SimpleJSONValue{Value: cty.UnknownAsNull(value)}.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var values Values
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&values)
	return values, err
}
