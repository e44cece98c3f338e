package ansible

import (
	"driftbot/internal/drift"
	"driftbot/internal/issue/wording"
	"driftbot/internal/scan/ansible/rules"
	"driftbot/internal/scan/engine"
)

const ansible drift.Engine = "ansible"

// Engine runs playbooks in check mode.
var Engine = engine.Definition{
	Tools: []engine.Tool{{Engine: ansible, Program: program, MainFile: "site.yml", Wording: wording.Engine{
		Name:         "Ansible",
		Scanner:      "`ansible-playbook --check`",
		Item:         "task",
		Applied:      "The playbook runs without failures",
		Clean:        "A check run shows no changes",
		RestartTitle: "Restarts and other handlers",
		Restarts:     "runs",
		Perpetual:    "**Change the task** so that it reports a change only when it makes one, for example with `changed_when`.",
	}}},
	NewScanner: func() engine.Scanner { return scan },
	Rules:      rules.All.Manual(),
	Suggest:    suggest,
}
