package code

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/diff"
)

// This file reads the settings of backends, of the tools themselves, and of variable files.

// BackendSettings returns the root's as a JSON object, in which a block is an object too, or nil if one cannot be worked out.
// Each of the others overrides them, and is a file or KEY=VALUE.
func (e *Evaluation) BackendSettings(others []string) []byte {
	root := e.moduleScope("")
	found := map[string]cty.Value{}
	if root.module.backend != nil {
		root.readSettings(root.module.backend, everything, found)
	}
	for _, other := range others {
		key, value, isPair := strings.Cut(other, "=")
		switch {
		case isPair && (value == "true" || value == "false"):
			found[key] = cty.BoolVal(value == "true")
		case isPair:
			found[key] = fromCommandLine(value)
		default:
			root.readSettings(loadFile(other).body(), everything, found)
		}
	}
	return asJSON(found)
}

// BackendSets reports whether the backend block has the setting.
func (m *Module) BackendSets(name string) bool { return attribute(m.backend, name) != nil }

// EncryptsState reports whether the module has OpenTofu's `encryption` block.
func (m *Module) EncryptsState() bool { return len(m.toolSettings("encryption")) > 0 }

// toolSettings lists the blocks of one type in the module's `terraform` blocks.
func (m *Module) toolSettings(blockType string) hcl.Blocks {
	var blocks hcl.Blocks
	for _, body := range m.addressed["terraform"] {
		blocks = append(blocks, blocksIn(body, blockType)...)
	}
	return blocks
}

// RequiredVersion returns the folder's required_version, or "". It parses only a file that has the word.
func RequiredVersion(dir string) string {
	m := newModule(dir)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !IsSource(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if text := readRegular(path); bytes.Contains(text, []byte("required_version")) {
			m.read(File{Path: path, Text: text})
		}
	}
	var constraints []string
	for _, body := range m.addressed["terraform"] {
		if constraint := literal(body, "required_version"); constraint != "" {
			constraints = append(constraints, constraint)
		}
	}
	return strings.Join(constraints, ", ")
}

// Variables names those that the module declares.
func (m *Module) Variables() []string { return m.names("variable") }

// SetBy names the variables that a variable file sets.
func SetBy(path string) []string {
	attributes, _ := loadFile(path).body().JustAttributes()
	return slices.Sorted(maps.Keys(attributes))
}

// A Host is what the tool's own settings say about a server.
type Host struct {
	Token string
	// Services stand in for those that the server announces.
	Services map[string]string
}

// ReadHost reads files such as .terraformrc and credentials.tfrc.json. A later one wins.
func ReadHost(name string, paths []string) Host {
	host := Host{Services: map[string]string{}}
	for _, path := range paths {
		body := loadFile(path).body()
		for _, block := range slices.Concat(blocksIn(body, "credentials", "host"), blocksIn(body, "host", "host")) {
			if block.Labels[0] != name {
				continue
			}
			host.Token = cmp.Or(literal(block.Body, "token"), host.Token)
			services, _ := toData(constant(attribute(block.Body, "services"))).(map[string]any)
			for service, address := range services {
				host.Services[service] = diff.Text(address)
			}
		}
	}
	return host
}
