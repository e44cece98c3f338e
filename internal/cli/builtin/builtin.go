// Package builtin lists the engines and the comment commands that driftbot is built with.
//
// It is the only package that names them all. Each takes one line here.
package builtin

import (
	"driftbot/internal/chatops"
	"driftbot/internal/chatops/command"
	"driftbot/internal/scan/ansible"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/puppet"
	"driftbot/internal/scan/terraform"
)

// Engines returns every engine. The first is the default.
func Engines() engine.Set {
	return engine.Set{
		terraform.Engine,
		puppet.Engine,
		ansible.Engine,
	}
}

// Commands returns every comment command, in the order of the help.
func Commands() chatops.Set {
	return chatops.Set{
		command.Rescan{},
		command.Ack{},
		command.Snooze{},
		command.Ignore{},
		command.Resume{},
		command.Explain{},
		command.Adopt{},
		command.Apply{},
		command.Help{},
	}
}
