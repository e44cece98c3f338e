package redact

import (
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
)

// This file finds the names that a user chose. A schema's `group` is a group, and a variable's may be anything.

var (
	// payloads hold what an application reads, or what a person wrote. A name in them says nothing of its value.
	payloads = []string{
		"environment", "env", "env_vars", "variables", "environment_variables", "environment_variable", "app_settings", "default_arguments", "data", "stringData", "binary_data",
		"values", "set", "set_list", "input", "output", "triggers", "triggers_replace", "keepers", "content", "body", "payload", "headers", "custom_header", "header", "http_header",
		"args", "command", "annotations", "description", "comment", "message", "result", "parameters",
		"substitutions", "definition", "source_contents", "request_templates", "request_parameters", "input_template",
	}
	// namesVariableMap knows the payloads whose values are free text, whatever their shape.
	namesVariableMap = lazy.Match(`(^|_)(envs?|environment|vars|variables|environment_variable|env_var|headers?)$` +
		`|^((string_|binary_)?data|app_settings|default_arguments|substitutions|annotations|body|payload)$`)
	// isShouted knows how variables are spelled, and no schema's attribute is.
	isShouted = whole(`[A-Z][A-Z0-9]*(_[A-Z0-9]+)+|[A-Z]{4,}`)
)

// variableHints spare most names that pattern.
var variableHints = strings.Fields("env var header data app_settings arguments substitutions annotations body payload")

func holdsVariables(name string) bool {
	return containsAny(name, variableHints) && namesVariableMap(name)
}

func isPayload(step diff.Step) bool {
	return slices.Contains(payloads, step.Key) || strings.Contains(step.Key, "environment_variable") || strings.Contains(step.Key, "env_var")
}

// isVariable reports whether the path leads to a variable's value. A list of blocks, such as `environment { image = … }`, holds none but its `value`.
func isVariable(path diff.Path) bool {
	for i := 0; i+1 < len(path); i++ {
		if !path[i].IsIndex && (!path[i+1].IsIndex || path.Name() == "value") && holdsVariables(ident.Snake(path[i].Key)) {
			return true
		}
	}
	return isShouted(path.Name())
}

// payloadKinds may be shown in the other payloads, such as Helm's values. No plain word passes there, but for well-known constants.
var payloadKinds = append(slices.Clip(shapedKinds),
	kind(`ensure|state|status|mode|type|class|protocol|strategy|policy|effect|log_level`,
		`(?i:present|absent|running|stopped|(en|dis)abled|on|off|none|allow|deny|always|never|tcp|udp|https?|trace|debug|info|warn|warning|error)`+
			`|ClusterIP|NodePort|LoadBalancer|ExternalName|RollingUpdate|Recreate|OnDelete|IfNotPresent|OnFailure|Retain|Delete|NoSchedule|NoExecute`),
	kind(`type|types|class`, `([a-z]{2,5}\.)?[a-z]{1,3}\d[a-z-]{0,6}\.(\d{0,2}x?large|nano|micro|small|medium|metal)|[a-z]\d[a-z]?-[a-z]{4,8}(-\d{1,3})?|gp[23]`),
	kind(`region|zones?|location`, `[a-z]{2,12}-(east|west|north|south|central){1,2}-?\d(-?[a-f])?`),
)

func (r *Redactor) isHarmless(leaf diff.Leaf, text string) bool {
	path, named := leaf.Path, settingPath(leaf)
	switch {
	case isFlag(text):
		return true
	case isVariable(path), isVariable(named):
		return false
	case r.inPayload.fit(payloadKinds, named, text):
		return true
	case len(path) > 0 && slices.ContainsFunc(path[:len(path)-1], isPayload):
		return r.inPayload.fit(payloadKinds, path, text)
	}
	return r.harmless.fits(path, text)
}

// settingKeys are what a {name, value} pair calls its name, where that is a setting's. One under `key` is usually a variable's.
var settingKeys = []string{"name", "setting_id", "parameter_name", "parameter_key"}

// settingPath returns the name that such a pair gives its value as a path, as Helm's `set` reads it.
func settingPath(leaf diff.Leaf) diff.Path {
	if leaf.Path.Name() != "value" {
		return nil
	}
	var named diff.Path
	for key := range strings.SplitSeq(leaf.Beside(settingKeys...), ".") {
		key, _, _ = strings.Cut(key, "[")
		named = append(named, diff.Key(key))
	}
	return named
}
