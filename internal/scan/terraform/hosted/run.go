package hosted

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"driftbot/internal/system/proc"
	"driftbot/internal/text/lazy"
)

// Own is what a stack and its target say about variables.
type Own struct {
	// Declared are the root module's, InFiles those that the target's files set, and Inputs those that Terragrunt sets.
	Declared, InFiles, Inputs []string
	// Env is the whole environment, and Chosen names what the target itself sets in it.
	Env, Chosen []string
}

// A Run is what makes a local plan get the variables of one in the workspace.
type Run struct {
	// File is a variable file in JSON, to go after the target's own.
	File []byte
	// Assignments are NAME=VALUE, as -var takes them.
	Assignments []string
	Env         map[string]string
}

var (
	// signsIn matches what only says who runs the plan, or how loudly. A scan has credentials of its own.
	signsIn = lazy.Match(`^(TFC_\w+|TFE_PARALLELISM|TF_LOG\w*|TF_CLI_ARGS_apply|CONFIRM_DESTROY|AWS_ACCESS_KEY_ID|ARM_CLIENT_\w+|ARM_USE_\w+|ARM_ACCESS_KEY|` +
		`\w+_(TOKEN|SECRET|PASSWORD|CREDENTIALS|API_KEY|APP_KEY|SECRET_KEY|SECRET_ACCESS_KEY|PRIVATE_KEY|CLIENT_ID|USERNAME))$`)
	// choosesPlace matches what says where a provider looks. Nothing else is taken over, since it could redirect a credential or run a program.
	choosesPlace = lazy.Match(`^(AWS_(DEFAULT_)?REGION|ARM_(SUBSCRIPTION_ID|TENANT_ID|ENVIRONMENT)|(GOOGLE|GOOGLE_CLOUD|GCLOUD)_(PROJECT|REGION|ZONE)|GITHUB_OWNER)$`)
)

// Resolve decides each variable's value, given them in their order of precedence. Its error names those that cannot be told.
func Resolve(variables []Variable, own Own) (Run, error) {
	run := Run{Env: map[string]string{}}
	values, seen := map[string]ctyjson.SimpleJSONValue{}, map[string]bool{}
	var lacking []string
	for _, category := range []string{"terraform", "env"} { // a run reads the first kind from a file, which beats the environment
		for _, v := range variables {
			name := v.nameInEnvironment()
			if v.Category != category || seen[name] {
				continue
			}
			seen[name] = true
			if isKnown := category == "env" && run.setEnv(v, own) || category == "terraform" && run.setVariable(v, own, values); !isKnown {
				lacking = append(lacking, name)
			}
		}
	}
	if slices.Sort(lacking); len(lacking) > 0 {
		return Run{}, fmt.Errorf("these are sensitive there, or are not taken over: %s. Set each in the target's `env`", strings.Join(lacking, ", "))
	}
	var err error
	run.File, err = json.Marshal(values)
	return run, err
}

func (v Variable) nameInEnvironment() string {
	if v.Category == "terraform" {
		return "TF_VAR_" + v.Key
	}
	return v.Key
}

// setVariable reports whether the value is known. What driftbot only inherits is shared by every stack, so it just fills in for a sensitive one.
func (r *Run) setVariable(v Variable, own Own, values map[string]ctyjson.SimpleJSONValue) bool {
	value, isReadable := v.read()
	given, isGiven := proc.LookupEnv(own.Env, v.nameInEnvironment())
	mayOverride := !isReadable || !v.Priority
	switch {
	case !slices.Contains(own.Declared, v.Key):
	case mayOverride && slices.Contains(own.InFiles, v.Key):
	case isGiven && (!isReadable || mayOverride && slices.Contains(own.Chosen, v.nameInEnvironment())):
		r.Assignments = append(r.Assignments, v.Key+"="+given)
	case mayOverride && slices.Contains(own.Inputs, v.Key):
	case isReadable:
		values[v.Key] = ctyjson.SimpleJSONValue{Value: value}
	default:
		return false
	}
	return true
}

func (v Variable) read() (cty.Value, bool) {
	if v.Sensitive || !v.HCL {
		return cty.StringVal(v.Value), !v.Sensitive
	}
	expr, problems := hclsyntax.ParseExpression([]byte(v.Value+"\n"), v.Key, hcl.InitialPos)
	if problems.HasErrors() {
		return cty.NilVal, false
	}
	value, problems := expr.Value(nil)
	return value, !problems.HasErrors()
}

// setEnv reports whether the plan gets the variable, or needs none.
func (r *Run) setEnv(v Variable, own Own) bool {
	variable, isVariable := strings.CutPrefix(v.Key, "TF_VAR_")
	local, isSet := proc.LookupEnv(own.Env, v.Key)
	switch {
	case isVariable && (!slices.Contains(own.Declared, variable) || slices.Contains(own.InFiles, variable) || slices.Contains(own.Inputs, variable)):
	case slices.Contains(own.Chosen, v.Key), !isVariable && signsIn(v.Key):
	case v.Sensitive:
		return isSet && !strings.HasPrefix(v.Key, "TF_CLI_ARGS") // an inherited one does not reach the tool
	case isVariable || choosesPlace(v.Key):
		r.Env[v.Key] = v.Value
	default:
		return isSet && local == v.Value && !strings.HasPrefix(v.Key, "TF_CLI_ARGS")
	}
	return true
}
