package code

import (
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

// This file is the one table of the tools' functions. Those in it run no command.
// Of any other nothing is assumed: its result is unknown, it may run a command, and no value is followed through it.

// A builtin is what is known of a function.
type builtin struct {
	// pure works out a result that depends on the arguments alone, inScope one that needs the stack, and inUnit one of Terragrunt's.
	// With none of them, the result is unknown.
	pure            function.Function
	inScope, inUnit scoped
	// readsFile means that it reads the file or folder that its first argument names, and givesFile that it returns what is in that.
	readsFile, givesFile bool
	// givesPath means that its result is an absolute path in the repository.
	givesPath bool
	// decodes means that it turns a text into data.
	decodes        bool
	differsEachRun bool
	// passes says what becomes of its arguments, from the one at firstPassed on.
	passes      Passing
	firstPassed int
}

// Passing is how a function's arguments come out in its result.
type Passing int

// The ways of passing.
const (
	// computes makes something new of them.
	computes Passing = iota
	// Converts gives the first back, in another type or order, or trimmed.
	Converts
	// Chooses gives one of them.
	Chooses
	// Encodes writes the first as JSON or YAML.
	Encodes
	// merges gives one map with the keys of all.
	merges
	// holds has them in its result in some other way.
	holds
)

// PassingOf looks a function up by its name.
func PassingOf(name string) Passing { return builtins[name].passes }

// keepsKeys reports whether a key of the result is the same key of an argument.
func (p Passing) keepsKeys() bool { return p == Converts || p == Encodes || p == merges }

var (
	builtins map[string]builtin
	// pureFunctions and clockFunctions are two columns of the table.
	pureFunctions  = map[string]function.Function{}
	clockFunctions []string
)

// The table is filled here, because some of its functions evaluate code and so refer to it.
// Those that encode a whole value are not worked out, because data that is read from a file has lost its types.
func init() {
	builtins = map[string]builtin{
		"abs":             {pure: stdlib.AbsoluteFunc},
		"abspath":         {inScope: (*Scope).absolutePath, givesPath: true},
		"base64decode":    {pure: encoding.Base64DecodeFunc},
		"base64encode":    {pure: encoding.Base64EncodeFunc, passes: holds},
		"base64sha256":    {pure: inBase64(crypto.Sha256Func)},
		"base64sha512":    {pure: inBase64(crypto.Sha512Func)},
		"basename":        {pure: ofText(func(path string) cty.Value { return cty.StringVal(filepath.Base(path)) })},
		"bcrypt":          {differsEachRun: true},
		"ceil":            {pure: stdlib.CeilFunc},
		"chomp":           {pure: stdlib.ChompFunc, passes: Converts},
		"chunklist":       {pure: stdlib.ChunklistFunc},
		"cidrhost":        {pure: cidr.HostFunc},
		"cidrnetmask":     {pure: cidr.NetmaskFunc},
		"cidrsubnet":      {pure: cidr.SubnetFunc},
		"cidrsubnets":     {pure: cidr.SubnetsFunc},
		"coalesce":        {pure: collection.CoalesceFunc, passes: Chooses},
		"coalescelist":    {pure: stdlib.CoalesceListFunc},
		"compact":         {pure: stdlib.CompactFunc, passes: Converts},
		"concat":          {pure: stdlib.ConcatFunc, passes: holds},
		"contains":        {pure: stdlib.ContainsFunc},
		"csvdecode":       {pure: stdlib.CSVDecodeFunc, decodes: true},
		"dirname":         {pure: ofText(func(path string) cty.Value { return cty.StringVal(filepath.Dir(path)) })},
		"distinct":        {pure: stdlib.DistinctFunc, passes: Converts},
		"element":         {pure: stdlib.ElementFunc},
		"endswith":        {pure: ofTwoTexts(strings.HasSuffix)},
		"file":            {inScope: (*Scope).readFile, readsFile: true, givesFile: true},
		"filebase64":      {readsFile: true, givesFile: true},
		"fileset":         {inScope: (*Scope).listFiles, readsFile: true},
		"flatten":         {pure: stdlib.FlattenFunc},
		"floor":           {pure: stdlib.FloorFunc},
		"format":          {pure: stdlib.FormatFunc},
		"formatdate":      {pure: stdlib.FormatDateFunc},
		"formatlist":      {pure: stdlib.FormatListFunc},
		"join":            {pure: stdlib.JoinFunc},
		"jsondecode":      {pure: stdlib.JSONDecodeFunc, decodes: true},
		"jsonencode":      {passes: Encodes},
		"keys":            {pure: stdlib.KeysFunc},
		"length":          {pure: ofValues(length)},
		"lookup":          {pure: stdlib.LookupFunc, passes: holds, firstPassed: 2},
		"lower":           {pure: stdlib.LowerFunc},
		"max":             {pure: stdlib.MaxFunc},
		"md5":             {pure: crypto.Md5Func},
		"merge":           {pure: stdlib.MergeFunc, passes: merges},
		"min":             {pure: stdlib.MinFunc},
		"nonsensitive":    {pure: unchanged, passes: holds},
		"one":             {pure: ofValues(one)},
		"parseint":        {pure: stdlib.ParseIntFunc},
		"pathexpand":      {inScope: (*Scope).expandHome},
		"plantimestamp":   {differsEachRun: true},
		"range":           {pure: stdlib.RangeFunc},
		"regex":           {pure: stdlib.RegexFunc},
		"regexall":        {pure: stdlib.RegexAllFunc},
		"replace":         {pure: ofValues(replace)},
		"reverse":         {pure: stdlib.ReverseListFunc},
		"rsadecrypt":      {pure: crypto.RsaDecryptFunc},
		"sensitive":       {pure: unchanged, passes: holds},
		"setintersection": {pure: stdlib.SetIntersectionFunc},
		"setsubtract":     {pure: stdlib.SetSubtractFunc},
		"setunion":        {pure: stdlib.SetUnionFunc},
		"sha1":            {pure: crypto.Sha1Func},
		"sha256":          {pure: crypto.Sha256Func},
		"sha512":          {pure: crypto.Sha512Func},
		"slice":           {pure: stdlib.SliceFunc},
		"sort":            {pure: stdlib.SortFunc, passes: Converts},
		"split":           {pure: stdlib.SplitFunc},
		"startswith":      {pure: ofTwoTexts(strings.HasPrefix)},
		"strcontains":     {pure: ofTwoTexts(strings.Contains)},
		"strrev":          {pure: stdlib.ReverseFunc},
		"substr":          {pure: stdlib.SubstrFunc},
		"templatefile":    {inScope: (*Scope).renderFile, readsFile: true},
		"timestamp":       {differsEachRun: true},
		"title":           {pure: stdlib.TitleFunc},
		"tobool":          {passes: Converts},
		"tolist":          {pure: unchanged, passes: Converts},
		"tomap":           {pure: unchanged, passes: Converts},
		"tonumber":        {pure: stdlib.MakeToFunc(cty.Number), passes: Converts},
		"toset":           {pure: stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), passes: Converts},
		"tostring":        {pure: unchanged, passes: Converts},
		"trim":            {pure: stdlib.TrimFunc},
		"trimprefix":      {pure: stdlib.TrimPrefixFunc},
		"trimspace":       {pure: stdlib.TrimSpaceFunc, passes: Converts},
		"trimsuffix":      {pure: stdlib.TrimSuffixFunc},
		"try":             {pure: tryfunc.TryFunc, passes: Chooses},
		"upper":           {pure: stdlib.UpperFunc},
		"urlencode":       {pure: encoding.URLEncodeFunc},
		"uuid":            {differsEachRun: true},
		"uuidv5":          {pure: uuid.V5Func},
		"values":          {pure: stdlib.ValuesFunc},
		"yamldecode":      {pure: ofText(func(text string) cty.Value { return fromData(diff.Decode(text)) }), decodes: true},
		"yamlencode":      {passes: Encodes},
		"zipmap":          {pure: stdlib.ZipmapFunc},

		"find_in_parent_folders":      {inUnit: (*Scope).findInParents, readsFile: true, givesPath: true},
		"get_env":                     {inUnit: (*Scope).getEnv, passes: holds, firstPassed: 1},
		"get_original_terragrunt_dir": {inUnit: folder(stackDir), givesPath: true},
		"get_parent_terragrunt_dir":   {inUnit: folder(parentDir), givesPath: true},
		"get_path_from_repo_root":     {inUnit: between(repositoryDir, unitDir)},
		"get_path_to_repo_root":       {inUnit: between(unitDir, repositoryDir)},
		"get_repo_root":               {inUnit: folder(repositoryDir), givesPath: true},
		"get_terragrunt_dir":          {inUnit: folder(unitDir), givesPath: true},
		"get_working_dir":             {givesPath: true},
		"path_relative_from_include":  {inUnit: between(unitDir, parentDir)},
		"path_relative_to_include":    {inUnit: between(parentDir, unitDir)},
		"read_terragrunt_config":      {inUnit: (*Scope).exposedConfig, readsFile: true},
		"read_tfvars_file":            {readsFile: true, givesFile: true},
	}
	const onlyRead = `filebase64sha256 filebase64sha512 fileexists filemd5 filesha1 filesha256 filesha512
		mark_as_read sops_decrypt_file`
	for name := range strings.FieldsSeq(onlyRead) {
		builtins[name] = builtin{readsFile: true}
	}
	const onlyHarmless = `alltrue anytrue base64gunzip base64gzip bool can cidrcontains convert ephemeralasnull indent index issensitive list
		log map matchkeys object optional pow set setproduct signum sum textdecodebase64 textencodebase64 timeadd timecmp transpose tuple
		urldecode constraint_check get_aws_account_alias get_aws_account_id get_aws_caller_identity_arn get_aws_caller_identity_user_id
		get_default_retryable_errors get_platform get_terraform_cli_args get_terraform_command get_terraform_commands_that_need_input
		get_terraform_commands_that_need_locking get_terraform_commands_that_need_parallelism get_terraform_commands_that_need_vars
		get_terragrunt_source_cli_flag`
	for name := range strings.FieldsSeq(onlyHarmless) {
		builtins[name] = builtin{}
	}
	for name, known := range builtins {
		if known.pure != (function.Function{}) {
			pureFunctions[name] = known.pure
		}
		if known.differsEachRun {
			clockFunctions = append(clockFunctions, name)
		}
	}
}
