package adopter

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/edit"
	"driftbot/internal/text/lazy"
)

// This file makes an adoption's patch, and decides what of the code its diff may show.

func (a *adopter) Patch(proposals []engine.Proposal) (engine.Patch, error) {
	var edits []edit.Edit
	for _, proposal := range proposals {
		edits = append(edits, a.proposed[proposal.ID]...)
	}
	made, err := a.code.Patch(edits)
	if err == nil {
		root := a.Original.Target.Root
		err = made.FitTo(func(path string) ([]byte, error) { return os.ReadFile(filepath.Join(root, path)) })
	}
	if err != nil {
		return engine.Patch{}, err
	}
	result := engine.Patch{Files: made.Files, After: made.After}
	result.Diff, result.Masked = made.Diff(a.judge(proposals))
	return result, nil
}

// judge shows of the code what the issue could show of these findings, or of any attribute of that name.
func (a *adopter) judge(proposals []engine.Proposal) edit.Judge {
	var shown, hidden []string
	for _, proposal := range proposals {
		for _, item := range proposal.Items {
			r := a.resourceOf(item)
			mayWrite := edit.MayWrite(&r.Subject)
			for _, leaf := range diff.Compare(diff.Input{After: []any{r.Before, r.After}}) {
				for _, text := range diff.Scalars(leaf.After) {
					if mayWrite(text) {
						shown = append(shown, text)
					} else {
						hidden = append(hidden, text)
					}
				}
			}
		}
	}
	var sensitive []string
	for _, module := range slices.Concat(a.Stack.Tree.Distinct(), a.Stack.Whole.Distinct()) {
		sensitive = append(sensitive, module.SensitiveVariables...)
	}
	return func(name, text string) bool {
		if name == edit.Variable {
			return !slices.Contains(sensitive, text)
		}
		_, isPlain := a.out.Whole(strings.TrimSpace(text))
		switch {
		case text == "", !isPlain:
			return text == ""
		case name == edit.Comment:
			return plainComment(text) && !aboutSecrets.MatchString(text)
		case name == edit.Key, name == "source" && (code.Call{Source: text}).IsLocal(), onlyMarks.MatchString(text):
			return true
		case slices.Contains(shown, text):
			return true
		case slices.Contains(hidden, text):
			return false
		}
		return isMadeOf(text, shown) || smallNumber.MatchString(text) && !redact.SecretName(name) || !a.out.Show(name, text).IsHidden()
	}
}

var (
	// plainComment has only short words, small numbers and tickets. People write old passwords into comments too.
	plainComment = lazy.Match(`^(?:(?:^|[\s#/*.,;:()'!?_-]+)(?:[A-Za-z][a-z]{0,13}|[A-Z]{2,8}|\d{1,5}))*[\s#/*.,;:()'!?=-]*$`)
	aboutSecrets = regexp.MustCompile(`(?i)pass|\bpw|\bpin\b|login|secret|token|key|cred|auth`)
	onlyMarks    = regexp.MustCompile(`^[$%{]+$`)
	smallNumber  = regexp.MustCompile(`^\d{1,3}$`)
)

// isMadeOf reports whether a string of the code is a piece of a value that may be shown, or only joins such values.
func isMadeOf(text string, shown []string) bool {
	if unquoted, err := strconv.Unquote(`"` + text + `"`); err == nil {
		text = unquoted
	}
	if slices.ContainsFunc(shown, func(value string) bool { return strings.Contains(value, text) }) {
		return true
	}
	for _, value := range slices.SortedFunc(slices.Values(shown), func(a, b string) int { return len(b) - len(a) }) {
		text = strings.ReplaceAll(text, value, "")
	}
	return joints(text)
}

// joints is what is left of an import's ID, or of a line of a document, without its values.
var joints = lazy.Match(`^(?:"?[\w.:/-]+"?\s*:\s|ingress|egress|all|self|true|false|[\s_:/,"{}\[\]-])*$`)
