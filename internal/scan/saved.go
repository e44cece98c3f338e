package scan

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/assess"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/scan/puppet"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/plan"
)

// Saved is output that a tool wrote earlier.
type Saved struct {
	// Path is the file's path, or "-" for standard input.
	Path string
	// Target is what to call it. The default comes from Path.
	Target string
	// Read returns its text.
	Read func() ([]byte, error)
}

// ReadSaved reports on saved output. A file that cannot be read gives a failed report, and stops no other.
func (p *Project) ReadSaved(files []Saved, options Options) drift.Document {
	return p.reportOn(files, options, func(file Saved, out *assess.Builder) error {
		data, err := file.Read()
		if err != nil {
			return err
		}
		if !puppet.Wrote(data) {
			return p.readPlan(file.Path, data, out)
		}
		if err := puppet.ReadReport(data, out); err != nil {
			return fmt.Errorf("cannot report on %s: %w", displayName(file.Path), err)
		}
		return nil
	})
}

// CompareSaved reports on two saved Puppet catalogs. The newer one names the target.
func (p *Project) CompareSaved(before, after Saved, options Options) drift.Document {
	return p.reportOn([]Saved{after}, options, func(_ Saved, out *assess.Builder) error {
		out.Report.Reproduce = []string{"driftbot report --before " + prose.ShellWord(before.Path) + " --after " + prose.ShellWord(after.Path) + " --values all"}
		return puppet.ReadCatalogs(puppet.File{Name: displayName(before.Path), Read: before.Read}, puppet.File{Name: displayName(after.Path), Read: after.Read}, out)
	})
}

// reportOn makes one report for each file.
func (p *Project) reportOn(files []Saved, options Options, read func(Saved, *assess.Builder) error) drift.Document {
	document := drift.Document{Version: drift.DocumentVersion, Reports: []drift.Report{}, Policy: p.Config.Policy()}
	policy, matched := p.policy(options, ""), map[int]bool{}
	names := savedNames(files)
	for i, file := range files {
		out := assess.New(drift.Report{Target: cmp.Or(file.Target, names[i]), Engine: drift.Tofu}, policy)
		out.Redactor.Secrets.AddEnvironment(options.Env)
		document.Reports = append(document.Reports, out.Finish(read(file, out)))
		maps.Copy(matched, out.MatchedIgnores())
	}
	complete := !slices.ContainsFunc(document.Reports, func(r drift.Report) bool { return !r.Status.Complete() })
	document.Warnings = assess.IgnoreWarnings(policy, matched, complete)
	return document
}

func (p *Project) readPlan(path string, data []byte, out *assess.Builder) error {
	saved, err := plan.Parse(data)
	if err != nil {
		return fmt.Errorf("cannot read %s as a plan or a Puppet report: %w", displayName(path), err)
	}
	report := &out.Report
	report.Engine, report.ScannedAt = saved.Engine(), saved.Timestamp
	report.Tool = strings.TrimSpace(report.Engine.Name() + " " + prose.Clip(saved.TerraformVersion, 30))
	report.Reproduce = []string{string(report.Engine) + " init", string(report.Engine) + ` plan   # expected: "No changes"`}

	source := plan.Source{Root: p.Root}
	if dir, err := filepath.Abs(filepath.Dir(path)); err == nil && path != "-" { // a plan is usually saved beside its code
		source.Tree = code.LoadTree(dir)
	}
	return plan.Read(saved, source, out)
}

func displayName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return filepath.Base(path)
}

// savedNames names each target after its file, or after its whole path where file names repeat.
func savedNames(files []Saved) []string {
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
		switch names[i] = filepath.Base(stem(file.Path)); {
		case file.Path == "-":
			names[i] = "stdin"
		case uses[names[i]] > 1:
			names[i] = stem(file.Path)
		}
	}
	return names
}
