package engine

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/text/prose"
)

// Placeholder stands in a command for what its reader has to supply.
const Placeholder = "FILL_IN"

// A Recipe makes the shell lines that reproduce a scan, to be pasted at the repository's root.
// A comment has a line of its own and no quotes, since zsh takes a pasted # for a word.
type Recipe struct {
	Target Target
	// Out is nil for lines that go only to the caller's log.
	Out *assess.Builder

	variables, gaps []string
}

var (
	// harmlessVariables only say where to look.
	harmlessVariables = strings.Fields(`ANSIBLE_COLLECTIONS_PATH ANSIBLE_CONFIG ANSIBLE_ROLES_PATH AWS_DEFAULT_REGION AWS_PROFILE AWS_REGION
		GOOGLE_PROJECT GOOGLE_REGION KUBECONFIG KUBE_CONFIG_PATH KUBE_CTX TF_VAR_env TF_VAR_environment TF_VAR_region TF_WORKSPACE`)
	notInComment = regexp.MustCompile(`[^\w ,./-]`)
)

// Shows reports whether the value of a setting in the configuration may be printed. Only a harmless one may by default.
func (r *Recipe) Shows(name, value string, harmless []string) bool {
	if r.Out == nil {
		return slices.Contains(harmless, name)
	}
	whole, shows := r.Out.Whole(value)
	switch mode := r.Out.Values(); {
	case !shows || whole != value || mode == redact.None:
		return false
	case slices.Contains(harmless, name):
		return true
	default:
		return mode == redact.All && r.Out.Show(name, value).After != ""
	}
}

// Gap returns the placeholder, and has a comment say what it stands for.
func (r *Recipe) Gap(what string) string {
	r.gaps = append(r.gaps, "# Replace "+Placeholder+" with "+notInComment.ReplaceAllString(what, "_")+".")
	return Placeholder
}

// Needs has a comment say that a variable must be set.
func (r *Recipe) Needs(variable string) {
	r.variables = append(r.variables, notInComment.ReplaceAllString(variable, "_"))
}

// Expand returns the shell's word for a setting in which ${NAME} reads the environment, and the text around those.
func (r *Recipe) Expand(setting string) (word, literal string) {
	marked, _ := config.Expand(setting, func(name string) (string, bool) { return "\x00" + name + "\x00", true })
	for i, part := range strings.Split(marked, "\x00") {
		switch {
		case i%2 == 1:
			r.Needs(part)
			word += `"${` + part + `}"`
		case part != "":
			word += prose.ShellWord(part)
			literal += part
		}
	}
	return word, literal
}

// Environment returns the words that give a command the target's `env`, each with a space after it.
func (r *Recipe) Environment() string {
	var words strings.Builder
	for _, name := range slices.Sorted(maps.Keys(r.Target.Config.Env)) {
		setting := r.Target.Config.Env[name]
		word, _ := r.Expand(r.Target.Fill(setting))
		literal, _ := config.Expand(setting, func(string) (string, bool) { return "", true })
		if strings.Trim(literal, "-_./:") != "" && !r.Shows(name, literal, harmlessVariables) {
			word = r.Gap("the value of " + name + " under env in .driftbot.yaml")
		}
		words.WriteString(prose.ShellWord(name) + "=" + word + " ")
	}
	return words.String()
}

// Rescan returns the command that has driftbot scan the target, which gives it its `env` by itself.
func (r *Recipe) Rescan() string {
	for _, setting := range r.Target.Config.Env {
		r.Expand(r.Target.Fill(setting))
	}
	return "driftbot scan --target " + prose.ShellWord(r.Target.Name)
}

// Lines returns the commands, after the comments that they need.
func (r *Recipe) Lines(commands ...string) []string {
	var comments []string
	if len(r.variables) > 0 {
		comments = append(comments, "# First export "+strings.Join(drift.SortedSet(r.variables), ", ")+", as for the scan.")
	}
	return slices.Concat(comments, r.gaps, commands)
}
