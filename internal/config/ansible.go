package config

import (
	"path"
	"regexp"
	"strings"
)

// Ansible is the settings of a target whose engine is ansible.
type Ansible struct {
	Playbook          string            `json:"playbook" jsonschema:"The playbook to run in check mode."`
	Inventory         []string          `json:"inventory,omitempty" jsonschema:"Inventory files, folders or scripts. Default: what ansible.cfg says."`
	Limit             []string          `json:"limit,omitempty" jsonschema:"Host patterns that narrow the run."`
	Tags              []string          `json:"tags,omitempty" jsonschema:"Run only the tasks with these tags."`
	SkipTags          []string          `json:"skip_tags,omitempty" jsonschema:"Leave out the tasks with these tags."`
	ExtraVars         map[string]string `json:"extra_vars,omitempty" jsonschema:"Extra variables. ${NAME} is read from the environment and kept secret."`
	ExtraVarsFiles    []string          `json:"extra_vars_files,omitempty" jsonschema:"Files of extra variables, which may be encrypted."`
	VaultPasswordFile []string          `json:"vault_password_file,omitempty" jsonschema:"Files that hold a vault password, or scripts that print one. ${NAME} is read from the environment."`
	Forks             int               `json:"forks,omitempty" jsonschema:"How many hosts are checked at once. Default: what ansible.cfg says."`
}

var ansibleVariableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (a *Ansible) validate(line int, found *problems) {
	a.Playbook = strings.ReplaceAll(strings.TrimSpace(a.Playbook), `\`, "/")
	switch {
	case a.Playbook == "":
		found.add(line, "`ansible` needs a `playbook`, as in `playbook: site.yml`")
	case path.IsAbs(a.Playbook):
		found.add(line, "the playbook %q is an absolute path; write it relative to the target's `path`", a.Playbook)
	}
	a.Tags, a.SkipTags, a.ExtraVarsFiles = splitNames(a.Tags, ""), splitNames(a.SkipTags, ""), splitNames(a.ExtraVarsFiles, "@")
	for name := range a.ExtraVars {
		if !ansibleVariableName.MatchString(name) {
			found.add(line, "%q is not a variable's name; use letters, digits and _, and put files under `extra_vars_files`", name)
		}
	}
}
