package ansible

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/lazy"
)

// typed matches the extra variables that are passed as a flag or a number, since the text "false" is true in a condition.
var typed = regexp.MustCompile(`^(true|false|0|-?[1-9]\d{0,14})$`)

// extraVariables returns the extra variables as YAML, for a private file: arguments show in the process list.
func extraVariables(target engine.Target, secrets *redact.Secrets) (string, error) {
	settings := target.Config.Ansible.ExtraVars
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		tag := ""
		value, err := config.Expand(settings[name], func(variable string) (string, bool) {
			value, set := proc.LookupEnv(target.Env, variable)
			learnSecret(secrets, value)
			tag = "!unsafe " // a password may hold {{
			return value, set
		})
		if err != nil {
			return "", fmt.Errorf("the extra variable %s: %w", name, err)
		}
		if redact.SecretName(name) {
			learnSecret(secrets, value)
		}
		if !typed.MatchString(value) {
			value = tag + strconv.QuoteToASCII(value) // YAML reads Go's escapes alike
		}
		entries = append(entries, strconv.Quote(name)+": "+value)
	}
	return "{" + strings.Join(entries, ",\n") + "}\n", nil
}

// flag matches what says too little to be recognized elsewhere, and would hide every other flag.
var flag = regexp.MustCompile(`^(?i:true|false|yes|no|on|off|null|none|~|\d\d?)$`)

// learnSecret records every scalar in a value that is known to be secret.
func learnSecret(secrets *redact.Secrets, value any) {
	for _, text := range diff.Scalars(value) {
		if !flag.MatchString(text) {
			secrets.Add(text)
		}
	}
}

// describesSecret ends the name of something that is about a secret, as secret_owner is.
var describesSecret = lazy.Match(`(?i)(^|_)(name|user|username|login|owner|group|mode|state|path|dir|file|dest|src|host|port|format|method|description)$|^update_password$`)

// learnVariable records a variable or an argument that is secret by its name alone.
func learnVariable(secrets *redact.Secrets, v variable) {
	const shortest = 6 // below this, a word like "none" or "auto" is likelier than a password
	if len(v.Value) >= shortest && !strings.HasPrefix(v.Value, "/") && !strings.Contains(v.Value, "{{") &&
		slices.ContainsFunc(v.Names, redact.SecretName) && !describesSecret(v.Names[len(v.Names)-1]) {
		secrets.Add(v.Value)
	}
}

// alias matches a template that only passes on another variable.
var alias = lazy.Regexp(`^\{\{\s*([\w.]+)\s*(\|\s*(default|d|mandatory|trim|string|quote|b64[a-z]+|password_hash)\b.*)?\}\}$`)

// learnIndirectSecrets records what a variable with a secret's name takes from another variable or from a lookup.
func (run *recording) learnIndirectSecrets(secrets *redact.Secrets) {
	lookedUp := map[string][]string{} // by the quoted term
	for _, call := range run.lookups {
		for _, term := range call.Terms {
			for _, quoted := range []string{`'` + term + `'`, `"` + term + `"`} {
				lookedUp[quoted] = drift.SortedSet(append(lookedUp[quoted], call.Values...))
			}
			for _, value := range call.Values {
				secrets.AddData(value, strings.TrimSuffix(path.Base(term), path.Ext(term)))
				secrets.AddData(value, call.Name)
			}
		}
	}
	for name := range run.variables {
		if !redact.SecretName(name) {
			continue
		}
		for _, value := range run.variables.follow(name, map[string]bool{}) {
			secrets.AddData(value, strings.Split(name, ".")...)
			for _, term := range lookupTerm.FindAllStringSubmatch(value, -1) {
				for _, found := range lookedUp[term[1]] {
					secrets.AddData(found, strings.Split(name, ".")...)
				}
			}
		}
	}
}

// follow lists a variable's values, and those of the variables that it passes on.
func (v variables) follow(name string, visited map[string]bool) []string {
	if visited[name] {
		return nil
	}
	visited[name] = true
	var values []string
	for value := range v[name] {
		values = append(values, value)
		if match := alias().FindStringSubmatch(value); match != nil {
			values = append(values, v.follow(match[1], visited)...)
		}
	}
	return values
}

// placeArguments say where and how a module acts. Other tasks share their values, such as root and 0600.
var placeArguments = []string{"path", "dest", "src", "name", "state", "mode", "owner", "group", "groups", "shell", "chdir", "creates", "removes", "update_password"}

// learnHidden records what a task with no_log was given, which other tasks may use in the open.
func learnHidden(secrets *redact.Secrets, args map[string]any) {
	for name, value := range args {
		if !slices.Contains(placeArguments, name) {
			learnSecret(secrets, value)
		}
	}
}

var (
	lookupCall = regexp.MustCompile(`\b(?:lookup|query|q)\(\s*\\?['"](?:\w+\.\w+\.)?(\w+)`)
	lookupTerm = regexp.MustCompile(`\b(?:lookup|query|q)\([^,]+,\s*('[^']*'|"[^"]*")`)
	// shapingLookups rearrange their arguments or list files. Any other reads from somewhere that may hold secrets.
	shapingLookups = []string{"items", "list", "dict", "nested", "together", "subelements", "sequence", "indexed_items",
		"flattened", "cartesian", "fileglob", "filetree", "first_found", "inventory_hostnames"}
	expression = regexp.MustCompile(`(?s)\{[{%].*?[}%]\}`)
	identifier = regexp.MustCompile(`[A-Za-z_]\w*`)
)

// mayYieldSecret reports whether a template, as it is written, reads a secret that driftbot might not know.
func mayYieldSecret(template string) bool {
	for _, call := range lookupCall.FindAllStringSubmatch(template, -1) {
		if !slices.Contains(shapingLookups, call[1]) {
			return true
		}
	}
	names := identifier.FindAllString(expressionsIn(template), -1)
	return slices.ContainsFunc(names, func(name string) bool { return redact.SecretName(name) && !describesSecret(name) })
}
