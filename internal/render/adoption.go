package render

import (
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file words an adoption: for a terminal, a pull request and a reply.

const mostAdoptedNamed = 20

// Proof says what the plan of the patched copy showed.
func Proof(adoption drift.Adoption) prose.Text {
	text := prose.Text("A plan of the patched code shows that the adopted drift is gone, and that **nothing new appears**.")
	if len(adoption.ToRecord) > 0 {
		text += " One apply is still needed, to record " + prose.Names(adoption.ToRecord, 5) + " in the state."
	}
	if adoption.Remaining > 0 {
		text += " It leaves " + prose.Count(adoption.Remaining, "finding") + " that the code had before."
	}
	return text
}

func leftLines(adoption drift.Adoption) []prose.Text {
	return pie.Map(adoption.Left, func(left drift.Left) prose.Text { return prose.Name(left.Address) + ": " + left.Why })
}

// AdoptionText says at a terminal what a patch does and leaves.
func AdoptionText(adoption drift.Adoption, written bool) string {
	var lines []prose.Text
	if len(adoption.Adopted) > 0 {
		verb := map[bool]prose.Text{true: "adopted ", false: "this patch adopts "}[written]
		lines = append(lines, prose.Name(adoption.Target)+": "+verb+prose.Names(adoption.Adopted, mostAdoptedNamed)+".", Proof(adoption))
	}
	for _, hazard := range adoption.Hazards {
		lines = append(lines, "This stays as it is: "+hazard)
	}
	if adoption.Masked && !written {
		lines = append(lines, "A line that changes has a hidden value, so the patch does not apply as it is printed. "+
			"`--write` makes the edits.")
	}
	for _, line := range leftLines(adoption) {
		lines = append(lines, prose.Name(adoption.Target)+": not adopted: "+line)
	}
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(prose.Plain(line) + "\n")
	}
	return out.String()
}

// PatchText keeps a diff's blanks and line ends, and spells out whatever else a terminal would act on.
func PatchText(diff string) string {
	return printed.ReplaceAllStringFunc(diff, prose.OneLine)
}

var printed = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]`)

// NotAdopted lists what an adoption leaves, or is empty.
func NotAdopted(adoption drift.Adoption) markdown.Text {
	const most, longest = 30, 1000
	lines := leftLines(adoption)
	if len(lines) == 0 {
		return ""
	}
	shown := pie.Map(pie.Top(lines, most), func(line prose.Text) prose.Text { return prose.Text(prose.Clip(string(line), longest)) })
	var out markdown.Document
	out.Paragraph("**Not adopted:**")
	out.Bullets(shown, len(lines)-len(shown))
	return out.Text()
}

// AdoptionPull words the pull request. It has no word that would make a forge close the issue on a merge, since only a scan may.
func AdoptionPull(adoption drift.Adoption, issue int, author string, links markdown.Links) (title string, body markdown.Text) {
	subject := string(prose.Count(len(adoption.Adopted), "resource"))
	if len(adoption.Adopted) == 1 {
		subject = adoption.Adopted[0]
	}
	title = "Adopt " + inPlainTitle(subject, 50) + " in " + targetInTitle(adoption.Target, 50)

	var out markdown.Document
	out.Paragraph(markdown.Inline("This makes the code of "+prose.Name(adoption.Target)+" say what is live. "+prose.Quote(author)) +
		" asked for it in " + markdown.Reference(issue) + ". That issue closes itself at the next clean scan.")
	named := pie.Top(adoption.Adopted, mostAdoptedNamed)
	out.Bullets(pie.Map(named, prose.Name), len(adoption.Adopted)-len(named))
	out.Paragraph("**Proved**" + links.At(adoption.Commit) + ". " + markdown.Inline(Proof(adoption)))
	if hazards := pie.Top(adoption.Hazards, mostAdoptedNamed); len(hazards) > 0 {
		const title = "**Merging keeps this as it is**, and no scan will report it again:"
		out.Alert("WARNING", slices.Insert(markdown.List(hazards), 0, title)...)
	}
	out.Paragraph(NotAdopted(adoption))
	out.Say("After merging, apply once, if only with `-refresh-only`. " +
		"Until then the state has the old values, so another change to them cannot be adopted.")
	out.Paragraph("<sub>driftbot never merges this, and never pushes to its branch again, so your own commits are safe on it.</sub>")
	return title, out.Text()
}
