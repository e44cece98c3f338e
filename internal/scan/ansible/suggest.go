package ansible

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"go.yaml.in/yaml/v3"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/system/textfile"
)

var (
	// partFolders hold the parts of playbooks, their tests, or other people's.
	partFolders = strings.Fields(`roles tasks handlers vars defaults files templates meta group_vars host_vars
		collections ansible_collections molecule test tests testdata node_modules vendor venv`)
	inventoryNames = strings.Fields(`inventory inventory.ini inventory.yml inventory.yaml hosts hosts.ini hosts.yml hosts.yaml`)
	setsInventory  = regexp.MustCompile(`(?m)^inventory\s*[=:]`)
)

// suggest returns a target for each playbook under dir that no other imports,
// with paths relative to dir. It runs nothing, and passes over what it cannot read.
func suggest(dir string) []config.Target {
	var playbooks, imported []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && file != "." && (strings.HasPrefix(entry.Name(), ".") || slices.Contains(partFolders, entry.Name())) {
			return fs.SkipDir
		}
		if extension := strings.ToLower(path.Ext(file)); !entry.Type().IsRegular() || extension != ".yml" && extension != ".yaml" {
			return nil
		}
		if imports, isPlaybook := readPlaybook(filepath.Join(dir, file)); isPlaybook {
			playbooks = append(playbooks, file)
			for _, other := range imports {
				imported = append(imported, path.Join(path.Dir(file), other))
			}
		}
		return nil
	})

	return pie.Map(drift.Without(playbooks, imported), func(playbook string) config.Target { return suggestion(dir, playbook) })
}

// readPlaybook reports whether a file is a list of plays, and returns the playbooks that it imports.
func readPlaybook(file string) (imports []string, isPlaybook bool) {
	var plays []map[string]yaml.Node
	if data, err := textfile.Read(file, textfile.MaxSettings); err != nil || yaml.Unmarshal(data, &plays) != nil {
		return nil, false
	}
	for _, play := range plays {
		has := func(key string) bool { return play[key].Kind != 0 }
		if other := play["import_playbook"].Value + play["ansible.builtin.import_playbook"].Value; other != "" {
			imports = append(imports, other)
		} else if !has("hosts") || !slices.ContainsFunc([]string{"tasks", "roles", "pre_tasks", "post_tasks", "gather_facts"}, has) {
			return nil, false
		}
	}
	return imports, len(plays) > 0
}

// suggestion runs the playbook from the nearest folder at or above it that has an ansible.cfg or an inventory.
func suggestion(dir, playbook string) config.Target {
	target := config.Target{Name: strings.TrimSuffix(playbook, path.Ext(playbook)), Path: path.Dir(playbook), Engine: ansible}
	for folder := target.Path; ; folder = path.Dir(folder) {
		settings, err := textfile.Read(filepath.Join(dir, folder, "ansible.cfg"), textfile.MaxSettings)
		inventory := slices.IndexFunc(inventoryNames, func(name string) bool {
			_, err := os.Stat(filepath.Join(dir, folder, name))
			return err == nil
		})
		if inventory >= 0 && !setsInventory.Match(settings) {
			target.Ansible.Inventory = []string{inventoryNames[inventory]}
		}
		if err == nil || inventory >= 0 {
			target.Path = folder
			break
		}
		if folder == "." {
			break
		}
	}
	target.Ansible.Playbook = strings.TrimPrefix(playbook, target.Path+"/")
	return target
}
