// Package toyengine is the smallest engine with discovery, wording, secrets and a rule: an example to copy, and proof that one package is enough.
//
// A target is a folder with a wanted.json of paths and modes, and a hosts/NAME.json for what each host has.
package toyengine

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/host"
	"driftbot/internal/issue/wording"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/textfile"
	"driftbot/internal/text/prose"
)

// Engine compares the modes of files.
var Engine = engine.Definition{
	Tools: []engine.Tool{{Engine: "modes", Wording: wording.Engine{
		Name:    "Modes",
		Scanner: "`modes diff`",
		Item:    "file",
		Host:    "server",
		Applied: "`modes push` succeeds",
		Clean:   "`modes diff` prints nothing",
	}}},
	NewScanner: func() engine.Scanner { return scan },
	Discover:   discover,
	Rules:      rules.Manual(),
}

func discover(search engine.Search) (engine.Discovery, error) {
	found, err := filepath.Glob(filepath.Join(search.Dir, "*", "wanted.json"))
	var discovery engine.Discovery
	for _, path := range found {
		discovery.Found = append(discovery.Found, engine.Found{Dir: filepath.Dir(path)})
	}
	return discovery, err
}

type modes = map[string]string

type evidence struct {
	wanted modes
	hosts  map[string]modes
	token  string
}

func scan(_ context.Context, target engine.Target) (assess.Evidence, error) {
	token, _ := os.ReadFile(filepath.Join(target.Dir(), "token"))
	found := &evidence{hosts: map[string]modes{}, token: string(token)}
	hosts, err := filepath.Glob(filepath.Join(target.Dir(), "hosts", "*.json"))
	problems := []error{err, read(filepath.Join(target.Dir(), "wanted.json"), &found.wanted)}
	for _, path := range hosts {
		var has modes
		problems = append(problems, read(path, &has))
		found.hosts[strings.TrimSuffix(filepath.Base(path), ".json")] = has
	}
	return found, errors.Join(problems...)
}

func read(path string, into *modes) error {
	text, err := textfile.Read(path, textfile.MaxSettings)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func (e *evidence) Secrets(secrets *redact.Secrets) { secrets.Add(e.token) }

func (e *evidence) Describe(out *assess.Builder) error {
	for name, has := range e.hosts {
		for path, mode := range e.wanted {
			if has[path] == mode {
				continue
			}
			out.Add(&file{hazard.Subject{
				Item:   drift.Item{Address: path, Action: drift.Update, Hosts: []string{name}},
				Leaves: []diff.Leaf{{Path: diff.Path{diff.Key("mode")}, Kind: drift.Modified, Before: has[path], After: mode}},
			}})
		}
	}
	return nil
}

type file struct{ hazard.Subject }

func (f *file) Notes(tool prose.Text) []drift.Note { return rules.Notes(f, tool) }

var rules = hazard.Rules[*file]{{
	Name: "sudo-change", Risk: drift.High, When: "the mode of a sudoers file changes",
	Text:      "It decides **who may act as root**, and {tool} changes its mode.",
	Checklist: "The mode of {address} is intended",
	Applies:   func(f *file) bool { return host.Sudo.HasPath(f.Item.Address) },
}}
