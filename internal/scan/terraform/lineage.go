package terraform

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"regexp"
	"strings"

	"driftbot/internal/git"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/textfile"
)

// This file finds a stack's own key for the fingerprints of hidden values. A state's lineage is
// random, and whoever can read it can read those values anyway.

const lineagePattern = `"lineage": ?"([0-9a-f-]{36})"`

var (
	lineageField    = regexp.MustCompile(lineagePattern)
	encryptionBlock = regexp.MustCompile(`(?m)^\s*"?encryption"?\s*[:=]?\s*\{|TF_ENCRYPTION`)
)

// key returns the lineage, or "" when there is none, or when it may be known to someone who cannot read the state.
func (p *planning) key(ctx context.Context) string {
	lineage := lineageIn(p.planFile)
	if lineage == "" || p.mayBeEncrypted() {
		return ""
	}
	committed, err := p.scanner.committedLineages(ctx, p.original)
	if err != nil || strings.Contains(committed, lineage) {
		return ""
	}
	return lineage
}

func lineageIn(planFile string) string {
	const head = 4096 // it stands before the resources
	archive, err := zip.OpenReader(planFile)
	if err != nil { // an encrypted plan is no archive
		return ""
	}
	defer archive.Close() //nolint:errcheck // it is only read
	state, err := archive.Open("tfstate")
	if err != nil {
		return ""
	}
	text, _ := io.ReadAll(io.LimitReader(state, head))                                                           // what cannot be read has no lineage
	if match := lineageField.FindSubmatch(text); match != nil && !bytes.Contains(text, []byte(`"serial": 0,`)) { // a state that was never stored
		return string(match[1])
	}
	return ""
}

// mayBeEncrypted matters because an encrypted state shows its lineage in clear.
func (p *planning) mayBeEncrypted() bool {
	files := p.evaluation.UnitFiles()
	if len(p.target.Config.Command) > 0 {
		script, _ := textfile.Read(p.tool.command[0], textfile.MaxSettings) // a larger one is no script
		files = append(files, code.File{Text: script})
	}
	for _, file := range files {
		if encryptionBlock.Match(file.Text) {
			return true
		}
	}
	return p.tool.env["TF_ENCRYPTION"] != "" || strings.Contains(strings.Join(p.target.Config.Command, " "), "TF_ENCRYPTION") || p.whole.Root().EncryptsState()
}

// committedLineages searches the repository once.
func (e *scanner) committedLineages(ctx context.Context, target engine.Target) (string, error) {
	checkout, isRepository := git.Around(target.Root, target.Env)
	if !isRepository {
		return "", nil
	}
	return e.remembered("lineages in "+target.Root, func() (string, error) {
		found, err := checkout.Matches(ctx, lineagePattern)
		return found + "\n", err // an empty answer would be asked for again
	})
}
