package program

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
)

// This file reads the files of version managers.

// A pin is what a version manager's file asks for. dir is the folder that the file rules.
type pin struct {
	tool               drift.Engine
	version, file, dir string
}

func (p pin) choice() engine.Choice { return engine.Choice{Engine: p.tool, Why: p.file + " names it"} }

// nearestPin looks in the target's folder and then in those above it. It returns the zero pin for none.
func nearestPin(target engine.Target) pin {
	for dir := target.Dir(); ; dir = filepath.Dir(dir) {
		mise := miseFiles(dir, proc.Getenv(target.Env, "MISE_ENV"))
		for _, own := range []pin{{tool: Tofu, file: ".opentofu-version"}, {tool: Terraform, file: ".terraform-version"}} {
			for _, file := range slices.Concat([]string{own.file}, mise, []string{".tool-versions"}) {
				if version, isPinned := pinIn(filepath.Join(dir, file), own.tool); isPinned {
					return pin{tool: own.tool, version: strings.TrimPrefix(version, "v"), file: file, dir: dir}
				}
			}
		}
		if dir == target.Root || dir == filepath.Dir(dir) {
			return pin{}
		}
	}
}

// miseFiles lists those that the folder has, the one that wins first.
func miseFiles(dir, environment string) []string {
	endings := []string{".local.toml", ".toml"}
	if environment != "" {
		endings = []string{"." + environment + ".local.toml", "." + environment + ".toml", ".local.toml", ".toml"}
	}
	var files []string
	for _, ending := range endings {
		for _, stem := range []string{".mise", "mise", "mise/config", ".mise/config", ".config/mise", ".config/mise/config"} {
			files = append(files, stem+ending)
		}
	}
	for _, folder := range []string{"mise", ".mise", ".config/mise"} {
		parts, _ := fs.Glob(os.DirFS(dir), folder+"/conf.d/*.toml") // the pattern is sound
		slices.Reverse(parts)
		files = append(files, parts...)
	}
	return slices.DeleteFunc(files, func(file string) bool { return !paths.Exists(filepath.Join(dir, file)) })
}

var toolNames = map[drift.Engine][]string{Tofu: {"opentofu", "tofu"}, Terraform: {"terraform"}}

var toolVersion = regexp.MustCompile(`(?m)^\s*(\S+)[ \t]+(\S+)`)

func pinIn(file string, tool drift.Engine) (version string, isPinned bool) {
	text, err := textfile.Read(file, textfile.MaxSettings)
	switch {
	case err != nil:
		return "", false
	case strings.HasSuffix(file, "-version"):
		return strings.TrimSpace(string(text)), true
	case strings.HasSuffix(file, ".toml"):
		return misePin(text, tool)
	}
	for _, line := range toolVersion.FindAllStringSubmatch(string(text), -1) {
		if slices.Contains(toolNames[tool], line[1]) {
			return line[2], true
		}
	}
	return "", false
}

func misePin(text []byte, tool drift.Engine) (version string, isPinned bool) {
	var file struct{ Tools map[string]any }
	_ = toml.Unmarshal(text, &file) // a mistake is for mise to report
	for name, wish := range file.Tools {
		if !slices.Contains(toolNames[tool], path.Base(strings.ReplaceAll(name, ":", "/"))) { // as in aqua:hashicorp/terraform
			continue
		}
		if several, isList := wish.([]any); isList && len(several) > 0 {
			wish = several[0]
		}
		if options, isTable := wish.(map[string]any); isTable {
			wish = options["version"]
		}
		version, _ = wish.(string)
		return version, true
	}
	return "", false
}
