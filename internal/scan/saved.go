package scan

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/blame"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/git"
	"driftbot/internal/system/textfile"
)

// This file reports on output that a tool wrote earlier.

// ReadSaved makes one report for each file. One that cannot be read gives a failed report, and stops no other.
// name, if set, is the target's. The default comes from the file's path.
func (p *Project) ReadSaved(name string, files []engine.File, options Options) drift.Document {
	return p.reportOn(name, files, options, p.readSaved)
}

// CompareSaved reports on the two files of --before and --after. The newer one names the target.
func (p *Project) CompareSaved(name string, before, after engine.File, options Options) drift.Document {
	definition := p.engines[slices.IndexFunc(p.engines, func(d engine.Definition) bool { return d.Compare != nil })]
	return p.reportOn(name, []engine.File{after}, options, func(target engine.Target, _ engine.File) (drift.Engine, assess.Evidence, error) {
		evidence, err := definition.Compare(target, before, after)
		return definition.Tools[0].Engine, evidence, err
	})
}

type savedReader func(engine.Target, engine.File) (drift.Engine, assess.Evidence, error)

func (p *Project) reportOn(name string, files []engine.File, options Options, read savedReader) drift.Document {
	document := drift.Document{Version: drift.DocumentVersion, Policy: p.Config.Policy()}
	around := surroundings{target: engine.Target{Env: options.Env}}
	var results []assess.Assessment
	for i, ownName := range savedNames(files) {
		target := engine.Target{Name: cmp.Or(name, ownName), Root: p.Root, Env: options.Env}
		policy := p.policy(options, p.valuesOf(target.Name))
		target.Values = policy.Values
		tool, evidence, err := read(target, files[i])
		result := assess.Report(p.heading(target.Name, tool), policy, around, assess.Failure(err), evidence)
		blame.Run(context.Background(), git.Repository{Dir: p.Root, Env: options.Env}, result.AddAuthors)
		results = append(results, result)
	}
	discount(results, nil)
	reports, matched := reportsOf(results)
	document.Reports = reports
	document.Warnings = assess.IgnoreWarnings(p.policy(options, ""), matched, document.Complete())
	return document
}

// valuesOf returns a target's own setting, if the project's targets were looked for.
func (p *Project) valuesOf(name string) redact.Mode {
	for _, target := range slices.Concat(p.Targets, p.Unlisted) {
		if target.Name == name || target.WorkspaceGlobs != nil && strings.HasPrefix(name, target.Name+":") {
			return target.Config.Values
		}
	}
	return ""
}

func (p *Project) readSaved(target engine.Target, file engine.File) (drift.Engine, assess.Evidence, error) {
	data, err := file.Read()
	if err != nil {
		return p.engines.Default().Tools[0].Engine, nil, err
	}
	data = textfile.WithoutTimes(data)
	var kinds []string
	var fallback *engine.Reader
	for _, definition := range p.engines {
		reader := definition.Saved
		switch {
		case reader == nil:
			continue
		case reader.Recognizes == nil:
			fallback = reader
		case reader.Recognizes(data):
			tool, evidence, err := reader.Read(target, file, data)
			return tool, evidence, explain(err, "cannot report on "+file.Name())
		}
		kinds = append(kinds, reader.Kind)
	}
	tool, evidence, err := fallback.Read(target, file, data)
	return tool, evidence, explain(err, "cannot read "+file.Name()+" as "+strings.Join(kinds, " or "))
}

func explain(err error, doing string) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", doing, err)
}

// savedNames names each target after its file, or after its whole path where file names repeat.
func savedNames(files []engine.File) []string {
	stem := func(path string) string {
		for _, suffix := range []string{".json", ".yaml", ".yml", ".plan", ".tfplan", ".last_run_report", ".after"} {
			path = strings.TrimSuffix(path, suffix)
		}
		return filepath.ToSlash(filepath.Clean(path))
	}
	uses := map[string]int{}
	for _, file := range files {
		uses[filepath.Base(stem(file.Path))]++
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = filepath.Base(stem(file.Path))
		switch {
		case file.Path == "-":
			names[i] = "stdin"
		case uses[names[i]] > 1:
			names[i] = stem(file.Path)
		}
	}
	return names
}
