package run

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/elliotchance/pie/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"driftbot/internal/config"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/relay"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/textfile"
)

// This file learns which workspace and file a plan has used. A wrapper or a hook may choose others than the target names.

// A site is where a state lies.
type site struct {
	// workspace is "" when it is not known.
	workspace string
	// file is that of a local backend as the tool names it, which may be from the folder that it runs in.
	file string
}

// A usedBackend is the backend that a plan was made with.
type usedBackend struct {
	isLocal bool
	// workspace is "" when it is not known.
	workspace string
	local     localBackend
}

// localBackend has the settings of that backend, which may be empty.
type localBackend struct{ path, workspaceDir string }

func localBackendOf(settings map[string]string) localBackend {
	return localBackend{path: settings["path"], workspaceDir: settings["workspace_dir"]}
}

const (
	stateName        = "terraform.tfstate"
	workspacesFolder = "terraform.tfstate.d"
)

func (b localBackend) siteOf(workspace string) site {
	if workspace == config.DefaultWorkspace {
		return site{workspace, cmp.Or(b.path, stateName)}
	}
	return site{workspace, filepath.Join(cmp.Or(b.workspaceDir, workspacesFolder), workspace, stateName)}
}

// sites has one for each workspace, when the tool runs in dir.
func (b localBackend) sites(dir string) []site {
	sites := []site{b.siteOf(config.DefaultWorkspace)}
	for _, folder := range filesIn(paths.From(dir, cmp.Or(b.workspaceDir, workspacesFolder))) {
		sites = append(sites, b.siteOf(filepath.Base(folder)))
	}
	return sites
}

// The fields of a saved plan, by their numbers in the tools' planfile.proto.
const (
	planBackend      = 13
	backendKind      = 1
	backendConfig    = 2
	backendWorkspace = 3
	packedValue      = 1
)

// usedBackend goes by the saved plan. For one that is encrypted it goes by the code, and knows the workspace only if nothing else has a say.
func (p *Planning) usedBackend() usedBackend {
	saved := relay.Field(partOfPlan(p.planFile, "tfplan", textfile.MaxOutput), planBackend)
	if kind := string(relay.Field(saved, backendKind)); kind != "" {
		return usedBackend{
			isLocal:   kind == "local",
			workspace: string(relay.Field(saved, backendWorkspace)),
			local:     localBackendOf(packedStrings(relay.Field(relay.Field(saved, backendConfig), packedValue))),
		}
	}
	used := usedBackend{isLocal: cmp.Or(p.Whole.Root().Backend, "local") == "local", local: localBackendOf(p.backendSettings())}
	if !p.isSteered() {
		used.workspace = cmp.Or(p.Workspace, config.DefaultWorkspace)
	}
	return used
}

// packedStrings returns the attributes of an object that are strings.
func packedStrings(packed []byte) map[string]string {
	shape, err := msgpack.ImpliedType(packed)
	if err != nil || !shape.IsObjectType() {
		return nil
	}
	object, err := msgpack.Unmarshal(packed, shape)
	if err != nil {
		return nil
	}
	texts := map[string]string{}
	for name, value := range object.AsValueMap() {
		if value.Type() == cty.String {
			texts[name] = value.AsString()
		}
	}
	return texts
}

// locate learns the site of the planned state. It refuses a local one whose file it cannot find, since no copy of the new state could be kept.
func (p *Planning) locate(used usedBackend, start snapshot, shown *plan.Plan) error {
	p.site = site{workspace: used.workspace}
	if !used.isLocal {
		return nil
	}
	dir := p.Whole.Root().Dir
	var candidates []site
	if used.workspace != "" {
		p.site = used.local.siteOf(used.workspace)
		if start.Lineage == "" || versionAt(p.stateFile()).Lineage == start.Lineage {
			return nil
		}
		for _, file := range filesIn(dir) { // a flag such as -state is not in the plan
			candidates = append(candidates, site{used.workspace, filepath.Base(file)})
		}
	} else if start.hasObjectsOf(shown) { // `state pull` need not have been given the plan's workspace
		candidates = used.local.sites(dir)
	}
	candidates = pie.Filter(candidates, func(s site) bool { return versionAt(paths.From(dir, s.file)) == start.StateVersion })
	if len(candidates) != 1 {
		return &engine.Refusal{Why: "The state is local, and nothing shows which file the plan took it from, so the new one could be lost. " +
			"Name that file in the backend's `path` and have commands leave it there, or give the stack a remote backend, or apply by hand."}
	}
	p.site = candidates[0]
	return nil
}

// hasObjectsOf reports whether the IDs that a plan starts from show this to be its state.
func (s snapshot) hasObjectsOf(shown *plan.Plan) bool {
	known := slices.DeleteFunc(shown.Held(), func(held plan.Instance) bool { return held.ID == "" })
	return len(known) > 0 && pie.All(known, func(held plan.Instance) bool {
		quoted, _ := json.Marshal(held.ID) // it is a string
		return bytes.Contains(s.text, quoted)
	})
}

// stateFile returns the file of a local backend, or "" for any other.
func (p *Planning) stateFile() string {
	if p.site.file == "" {
		return ""
	}
	return paths.From(p.Whole.Root().Dir, p.site.file)
}
