package code

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"driftbot/internal/drift/diff"
)

// This file reads the settings of backends, of the tools themselves, and of variable files.

var backendBlocks = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "backend", LabelNames: []string{"type"}}, {Type: "cloud"}}}

// BackendSettings returns the root's as a JSON object, in which a block is an object too, or nil if one cannot be worked out.
// Each of the others overrides them, and is a file or KEY=VALUE.
func (e *Evaluation) BackendSettings(others []string) []byte {
	root, every := e.moduleScope(""), func(string) bool { return true }
	found := map[string]cty.Value{}
	if root.module.backend != nil {
		root.readSettings(root.module.backend, every, found)
	}
	for _, other := range others {
		key, value, isPair := strings.Cut(other, "=")
		switch file := loadFile(other); {
		case isPair && (value == "true" || value == "false"):
			found[key] = cty.BoolVal(value == "true")
		case isPair:
			found[key] = fromCommandLine(value)
		case file != nil && len(file.bodies) > 0:
			root.readSettings(file.bodies[0], every, found)
		}
	}
	object := cty.ObjectVal(found)
	if !object.IsWhollyKnown() {
		return nil
	}
	settings, _ := json.Marshal(ctyjson.SimpleJSONValue{Value: object})
	return settings
}

// BackendSets reports whether the backend block has the setting.
func (m *Module) BackendSets(name string) bool {
	return m.backend != nil && attribute(m.backend, name) != nil
}

// Variables names those that the module declares.
func (m *Module) Variables() []string {
	var names []string
	for _, body := range m.bodies {
		for _, block := range partial(body, fileSchema).Blocks.OfType("variable") {
			names = append(names, block.Labels[0])
		}
	}
	return names
}

// SetBy names the variables that a variable file sets.
func SetBy(path string) []string {
	file := loadFile(path)
	if file == nil || len(file.bodies) == 0 {
		return nil
	}
	attributes, _ := file.bodies[0].JustAttributes()
	return slices.Sorted(maps.Keys(attributes))
}

// A Host is what the tool's own settings say about a server.
type Host struct {
	Token string
	// Services stand in for those that the server announces.
	Services map[string]string
}

var hostBlocks = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "credentials", LabelNames: []string{"host"}}, {Type: "host", LabelNames: []string{"host"}}}}

// ReadHost reads files such as .terraformrc and credentials.tfrc.json. A later one wins.
func ReadHost(name string, paths []string) Host {
	host := Host{Services: map[string]string{}}
	for _, path := range paths {
		file := loadFile(path)
		if file == nil || len(file.bodies) == 0 {
			continue
		}
		for _, block := range partial(file.bodies[0], hostBlocks).Blocks {
			if block.Labels[0] != name {
				continue
			}
			if token := literal(block.Body, "token"); token != "" {
				host.Token = token
			}
			if expr := attribute(block.Body, "services"); expr != nil {
				value, _ := expr.Value(nil)
				services, _ := toData(value).(map[string]any)
				for service, address := range services {
					host.Services[service] = diff.Text(address)
				}
			}
		}
	}
	return host
}
