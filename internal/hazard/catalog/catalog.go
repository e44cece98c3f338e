// Package catalog knows what resource types and their attributes mean, for any engine.
//
// All that it knows is in the YAML files under data, which are built into the program: one folder
// for each provider, and "any" for the words that mean the same everywhere. docs/reference/catalog.md
// describes them. A provider's files are read when a type of it is first met.
//
// It says which way a change goes only when an entry shows that, and knows nothing of the rest.
// It does no I/O and reads no clock.
package catalog

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"sync"

	"github.com/elliotchance/pie/v2"
	"go.yaml.in/yaml/v3"
)

//go:embed data
var data embed.FS

// AnyProvider is the folder whose entries hold for every provider.
const AnyProvider = "any"

// A Provider is the entries of one folder, in the order of its files.
type Provider struct {
	Types    []TypeEntry `yaml:"types"`
	Settings []Setting   `yaml:"settings"`
	Starts   []Start     `yaml:"starts"`
	Ladders  []Ladder    `yaml:"ladders"`
	Logs     []Log       `yaml:"logs"`
	Grammar  Grammar     `yaml:"grammar"`
	Shown    Shown       `yaml:"shown"`
}

// Providers names the folders.
func Providers() []string {
	folders, _ := data.ReadDir("data")
	return pie.Map(folders, fs.DirEntry.Name)
}

// Load reads a provider's files. One that has no folder has no entries.
func Load(provider string) (*Provider, error) {
	all := &Provider{}
	files, _ := data.ReadDir("data/" + provider)
	for _, entry := range files {
		name := "data/" + provider + "/" + entry.Name()
		text, _ := data.ReadFile(name)
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		file := Provider{Grammar: all.Grammar, Shown: all.Shown}
		if err := decoder.Decode(&file); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all.Types = append(all.Types, file.Types...)
		all.Settings = append(all.Settings, file.Settings...)
		all.Starts = append(all.Starts, file.Starts...)
		all.Ladders = append(all.Ladders, file.Ladders...)
		all.Logs = append(all.Logs, file.Logs...)
		all.Grammar = file.Grammar
		all.Shown = file.Shown
	}
	return all, nil
}

var providers = func() map[string]func() *Provider {
	loaders := map[string]func() *Provider{}
	for _, name := range Providers() {
		loaders[name] = sync.OnceValue(func() *Provider {
			provider, err := Load(name)
			if err != nil {
				panic(err) // the files are part of the program, and a test reads them all
			}
			return provider
		})
	}
	return loaders
}()

// sources returns the entries that hold for a provider, its own first.
func sources(provider string) []*Provider {
	if own, found := providers[provider]; found && provider != AnyProvider {
		return []*Provider{own(), common()}
	}
	return []*Provider{common()}
}

func common() *Provider { return providers[AnyProvider]() }
