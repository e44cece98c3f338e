package code

import (
	"encoding/base64"
	"encoding/hex"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"driftbot/internal/drift/diff"
)

// This file has the functions that depend on their arguments alone, and that no library has.

var (
	unchanged = ofValues(func(arguments []cty.Value) cty.Value { return arguments[0] })
	unknown   = ofValues(func([]cty.Value) cty.Value { return cty.DynamicVal })
)

// replace takes a search between slashes for a regular expression, as the tools do.
func replace(arguments []cty.Value) cty.Value {
	call := stdlib.Replace
	search := arguments[1].AsString()
	if len(search) > 1 && strings.HasPrefix(search, "/") && strings.HasSuffix(search, "/") {
		call = stdlib.RegexReplace
		search = search[1 : len(search)-1]
	}
	if len(arguments[0].AsString())*len(arguments[2].AsString()) > largestValue {
		return cty.DynamicVal
	}
	replaced, err := call(arguments[0], cty.StringVal(search), arguments[2])
	if err != nil {
		return cty.DynamicVal
	}
	return replaced
}

// length also measures a text and an object, which the library's does not.
func length(arguments []cty.Value) cty.Value {
	if arguments[0].Type() != cty.String {
		return arguments[0].Length()
	}
	characters, _ := stdlib.Strlen(arguments[0]) // it fails only on another type
	return characters
}

func one(arguments []cty.Value) cty.Value {
	switch elements := arguments[0].AsValueSlice(); len(elements) {
	case 0:
		return cty.NullVal(cty.DynamicPseudoType)
	case 1:
		return elements[0]
	}
	return cty.DynamicVal
}

func ofTwoTexts(test func(a, b string) bool) function.Function {
	return ofValues(func(arguments []cty.Value) cty.Value {
		return cty.BoolVal(test(arguments[0].AsString(), arguments[1].AsString()))
	})
}

// inBase64 turns a hash in hex into one in base64.
func inBase64(hash function.Function) function.Function {
	return ofText(func(text string) cty.Value {
		inHex, _ := hash.Call([]cty.Value{cty.StringVal(text)}) // any text has a hash
		sum, _ := hex.DecodeString(inHex.AsString())
		return cty.StringVal(base64.StdEncoding.EncodeToString(sum))
	})
}

func baseName(path string) cty.Value   { return cty.StringVal(filepath.Base(path)) }
func dirName(path string) cty.Value    { return cty.StringVal(filepath.Dir(path)) }
func decodeYAML(text string) cty.Value { return fromData(diff.Decode(text)) }
