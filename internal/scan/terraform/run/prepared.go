package run

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/textfile"
)

// This file deals with what a target's own commands have written.

// eachWritten visits the files, links and folders that are new, or have another time than they had.
func (p *preparation) eachWritten(visit func(path string, modified time.Time)) {
	for _, top := range append([]string{p.target.Root}, p.outside...) {
		p.eachWrittenIn(top, visit)
	}
}

func (p *preparation) eachWrittenIn(top string, visit func(path string, modified time.Time)) {
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is not planned either
		if err != nil || path != top && (path == p.target.Root || slices.Contains(p.outside, path)) && entry.IsDir() {
			return filepath.SkipDir
		}
		if name := entry.Name(); entry.IsDir() && (name == ".git" || code.IsToolFolder(name) || name == ".terragrunt-stack" || path == p.target.CacheDir) {
			return filepath.SkipDir
		}
		info, err := entry.Info()
		if err == nil && !info.ModTime().Equal(p.copied[path]) {
			visit(path, info.ModTime())
		}
		return nil
	})
}

// lacked reports whether the repository had no such file before the tool ran. A nil preparation does not know.
func (p *preparation) lacked(file string) bool {
	if p == nil || !paths.Inside(file, p.target.Root) {
		return false
	}
	_, wasThere := p.copied[file]
	return !wasThere
}

// learnDecrypted records what the target's own commands may have decrypted.
func (p *Planned) learnDecrypted() {
	p.prepared.learnWritten(&p.named)
	p.prepared.learnPassedOn(p)
}

// learnWritten takes whatever the commands wrote for decrypted. The team encrypted it, so its values stay hidden whatever their names.
func (p *preparation) learnWritten(secrets *redact.Secrets) {
	if p == nil || !p.isReady || len(p.target.Config.Prepare)+len(p.target.Config.Command) == 0 {
		return
	}
	p.eachWritten(func(path string, _ time.Time) {
		if !isRegular(path) || filepath.Base(path) == code.LockFile || p.target.Applies && isState(path) { // an apply writes its state itself
			return
		}
		text, _ := textfile.Read(path, textfile.MaxSettings)
		for _, value := range code.ValuesIn(text) {
			addDecrypted(secrets, value)
		}
	})
}

// everyday matches the short words and numbers that every stack is full of, such as "prod" and "8080".
var everyday = regexp.MustCompile(`^(.{0,3}|[a-z]{4,7}|\d{4,5})$`)

func addDecrypted(secrets *redact.Secrets, value string) {
	if !everyday.MatchString(value) {
		secrets.Add(value)
	}
}

// learnPassedOn takes for decrypted the values of the plan's variables that a wrapper has from no plain source.
func (p *preparation) learnPassedOn(result *Planned) {
	if p == nil || len(p.target.Config.Command) == 0 || p.target.Engine == program.Terragrunt || result.Shown == nil { // a unit computes its inputs
		return
	}
	command := p.target.Config.Command
	plain := slices.Concat(command, p.target.Env)
	add := func(path string) {
		text, _ := textfile.Read(path, textfile.MaxSettings) // what cannot be read vouches for nothing
		plain = append(plain, string(text))
	}
	add(filepath.Join(p.target.Dir(), command[0]))
	for path := range p.copied {
		if isPlainSource.MatchString(path) && isRegular(path) {
			add(path)
		}
	}
	for _, value := range diff.Scalars(result.Shown.VariableValues()) {
		if !slices.ContainsFunc(plain, func(text string) bool { return strings.Contains(text, value) }) {
			addDecrypted(&result.named, value)
		}
	}
}

var isPlainSource = regexp.MustCompile(`\.(tf|tofu|tfvars)(\.json)?$`)

func isState(path string) bool { return strings.Contains(filepath.Base(path), ".tfstate") }

func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}
