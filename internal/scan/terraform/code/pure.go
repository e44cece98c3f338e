package code

import (
	"encoding/base64"
	"encoding/hex"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/hashicorp/go-cty-funcs/collection"
	"github.com/hashicorp/go-cty-funcs/crypto"
	"github.com/hashicorp/go-cty-funcs/encoding"
	"github.com/hashicorp/go-cty-funcs/uuid"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"driftbot/internal/drift/diff"
)

// pureFunctions depend on their arguments alone. Any other gives an unknown.
// Those that encode a whole value are left out, because data that is read from a file has lost its types here.
var pureFunctions = map[string]function.Function{
	"abs":             stdlib.AbsoluteFunc,
	"base64decode":    encoding.Base64DecodeFunc,
	"base64encode":    encoding.Base64EncodeFunc,
	"base64sha256":    inBase64(crypto.Sha256Func),
	"base64sha512":    inBase64(crypto.Sha512Func),
	"basename":        ofText(func(path string) cty.Value { return cty.StringVal(filepath.Base(path)) }),
	"ceil":            stdlib.CeilFunc,
	"chomp":           stdlib.ChompFunc,
	"chunklist":       stdlib.ChunklistFunc,
	"cidrhost":        cidr.HostFunc,
	"cidrnetmask":     cidr.NetmaskFunc,
	"cidrsubnet":      cidr.SubnetFunc,
	"cidrsubnets":     cidr.SubnetsFunc,
	"coalesce":        collection.CoalesceFunc,
	"coalescelist":    stdlib.CoalesceListFunc,
	"compact":         stdlib.CompactFunc,
	"concat":          stdlib.ConcatFunc,
	"contains":        stdlib.ContainsFunc,
	"csvdecode":       stdlib.CSVDecodeFunc,
	"dirname":         ofText(func(path string) cty.Value { return cty.StringVal(filepath.Dir(path)) }),
	"distinct":        stdlib.DistinctFunc,
	"element":         stdlib.ElementFunc,
	"endswith":        ofTwoTexts(strings.HasSuffix),
	"flatten":         stdlib.FlattenFunc,
	"floor":           stdlib.FloorFunc,
	"format":          stdlib.FormatFunc,
	"formatdate":      stdlib.FormatDateFunc,
	"formatlist":      stdlib.FormatListFunc,
	"join":            stdlib.JoinFunc,
	"jsondecode":      stdlib.JSONDecodeFunc,
	"keys":            stdlib.KeysFunc,
	"length":          ofValues(length),
	"lookup":          stdlib.LookupFunc,
	"lower":           stdlib.LowerFunc,
	"max":             stdlib.MaxFunc,
	"md5":             crypto.Md5Func,
	"merge":           stdlib.MergeFunc,
	"min":             stdlib.MinFunc,
	"nonsensitive":    unchanged,
	"one":             ofValues(one),
	"parseint":        stdlib.ParseIntFunc,
	"range":           stdlib.RangeFunc,
	"regex":           stdlib.RegexFunc,
	"regexall":        stdlib.RegexAllFunc,
	"replace":         ofValues(replace),
	"reverse":         stdlib.ReverseListFunc,
	"rsadecrypt":      crypto.RsaDecryptFunc,
	"sensitive":       unchanged,
	"setintersection": stdlib.SetIntersectionFunc,
	"setsubtract":     stdlib.SetSubtractFunc,
	"setunion":        stdlib.SetUnionFunc,
	"sha1":            crypto.Sha1Func,
	"sha256":          crypto.Sha256Func,
	"sha512":          crypto.Sha512Func,
	"slice":           stdlib.SliceFunc,
	"sort":            stdlib.SortFunc,
	"split":           stdlib.SplitFunc,
	"startswith":      ofTwoTexts(strings.HasPrefix),
	"strcontains":     ofTwoTexts(strings.Contains),
	"strrev":          stdlib.ReverseFunc,
	"substr":          stdlib.SubstrFunc,
	"title":           stdlib.TitleFunc,
	"tolist":          unchanged,
	"tomap":           unchanged,
	"tonumber":        stdlib.MakeToFunc(cty.Number),
	"toset":           stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"tostring":        unchanged,
	"trim":            stdlib.TrimFunc,
	"trimprefix":      stdlib.TrimPrefixFunc,
	"trimspace":       stdlib.TrimSpaceFunc,
	"trimsuffix":      stdlib.TrimSuffixFunc,
	"try":             tryfunc.TryFunc,
	"upper":           stdlib.UpperFunc,
	"urlencode":       encoding.URLEncodeFunc,
	"uuidv5":          uuid.V5Func,
	"values":          stdlib.ValuesFunc,
	"yamldecode":      ofText(func(text string) cty.Value { return fromData(diff.Decode(text)) }),
	"zipmap":          stdlib.ZipmapFunc,
}

var (
	unchanged = ofValues(func(arguments []cty.Value) cty.Value { return arguments[0] })
	unknown   = ofValues(func([]cty.Value) cty.Value { return cty.DynamicVal })
)

// replace takes a search between slashes for a regular expression, as the tools do.
func replace(arguments []cty.Value) cty.Value {
	call, search := stdlib.Replace, arguments[1].AsString()
	if len(search) > 1 && strings.HasPrefix(search, "/") && strings.HasSuffix(search, "/") {
		call, search = stdlib.RegexReplace, search[1:len(search)-1]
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
