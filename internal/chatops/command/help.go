package command

import (
	"driftbot/internal/chatops"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Help lists the commands.
type Help struct{ chatops.Maintainers }

// Describe implements chatops.Command.
func (Help) Describe() chatops.Description {
	return chatops.Description{
		Verb: "help",
		Does: "Shows this list",
		On:   []record.Kind{record.Target, record.Failures, record.Dashboard},
	}
}

// Decide implements chatops.Command.
func (Help) Decide(*chatops.Issue, chatops.Call) chatops.Outcome { return chatops.Outcome{} }

// Reply implements chatops.Command.
func (Help) Reply(answer chatops.Answer) markdown.Text {
	var lines []prose.Text
	for _, command := range answer.Commands {
		description := command.Describe()
		lines = append(lines, prose.Quote(description.Usage())+": "+description.Does)
	}
	var reply markdown.Document
	reply.Bullets(lines, 0)
	reply.Paragraph("Put a command at the start of a line, in a new comment. An address may be bare, in backticks, or a glob with `*`. " +
		"The name that the issue shows does as well, alone or after its kind. " +
		"Commands are for people with write access and those named under `chatops` in `.driftbot.yaml`.")
	return reply.Text()
}
