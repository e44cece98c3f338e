package client

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/kube"
	"driftbot/internal/system/textfile"
)

// chart is a chart as a release stores it. Its subcharts are not stored.
type chart struct {
	Metadata struct {
		Name, AppVersion string
		Dependencies     []dependency
	}
	Templates, Files []struct {
		Name string
		Data []byte
	}
	Values map[string]any
}

type dependency struct {
	Name    string
	Enabled bool
}

// hasSubcharts takes "" for a chart that has no folder.
func (c chart) hasSubcharts(dir string) bool {
	unpacked, _ := os.ReadDir(filepath.Join(dir, "charts"))
	return dir != "" && len(unpacked) > 0 || len(c.Metadata.Dependencies) > 0
}

// editsIn lists the files in which the folder's chart differs. Nothing installs those while its version stays.
func (c chart) editsIn(dir string, given map[string]any) []kube.ChartEdit {
	var edits []kube.ChartEdit
	add := func(name, installed string) {
		local, _ := os.ReadFile(filepath.Join(dir, name)) // it may be gone
		edits = append(edits, kube.ChartEdit{Name: name, Installed: installed, Local: string(local)})
	}
	known := map[string]bool{}
	for _, file := range slices.Concat(c.Templates, c.Files) {
		known[file.Name] = true
		if !isRendered(file.Name) || !filepath.IsLocal(file.Name) {
			continue
		}
		if text, err := os.ReadFile(filepath.Join(dir, file.Name)); err != nil || !isSameText(text, file.Data) {
			add(file.Name, string(file.Data))
		}
	}
	ignored, _ := textfile.Read(filepath.Join(dir, ".helmignore"), textfile.MaxSettings)
	_ = fs.WalkDir(os.DirFS(dir), "templates", func(name string, entry fs.DirEntry, err error) error { // a chart may have none
		if err == nil && entry.Type().IsRegular() && !known[name] && isRendered(name) && !isIgnored(name, string(ignored)) {
			add(name, "")
		}
		return nil
	})
	// Helm stores these two only as data.
	addData := func(name string, installed, local map[string]any) {
		before, _ := json.MarshalIndent(installed, "", " ") // they came from JSON
		after, _ := json.MarshalIndent(local, "", " ")
		edits = append(edits, kube.ChartEdit{Name: name, Installed: string(before), Local: string(after)})
	}
	if own := readYAML(dir, "values.yaml"); c.valuesDiffer(own, given, dir) {
		addData("values.yaml", c.Values, own)
	}
	if own := readYAML(dir, "Chart.yaml"); diff.Text(own["name"]) != c.Metadata.Name || !isSameVersion(own["appVersion"], c.Metadata.AppVersion) {
		addData("Chart.yaml", map[string]any{"name": c.Metadata.Name, "appVersion": c.Metadata.AppVersion}, map[string]any{"name": own["name"], "appVersion": own["appVersion"]})
	}
	slices.SortFunc(edits, func(a, b kube.ChartEdit) int { return strings.Compare(a.Name, b.Name) })
	return edits
}

// isSameVersion allows for a version that YAML has read as a number.
func isSameVersion(own any, installed string) bool {
	_, isText := own.(string)
	return !isText && own != nil || diff.Text(own) == installed
}

// isRendered leaves out what only people read, and what is compared in another way.
func isRendered(name string) bool {
	base := path.Base(name)
	return !strings.HasPrefix(base, ".") && base != "NOTES.txt" && path.Ext(base) != ".md" && !strings.HasPrefix(base, "LICENSE") &&
		!strings.HasPrefix(name, "ci/") && !strings.HasPrefix(name, "crds/") && !strings.HasPrefix(name, "tests/") && !strings.HasPrefix(name, "values")
}

func isSameText(a, b []byte) bool {
	plain := func(text []byte) []byte {
		return bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	}
	return bytes.Equal(plain(a), plain(b))
}

func isIgnored(name, helmignore string) bool {
	for line := range strings.Lines(helmignore) {
		pattern := strings.Trim(strings.TrimSpace(line), "/")
		for part := name; part != "."; part = path.Dir(part) {
			whole, _ := path.Match(pattern, part)
			last, _ := path.Match(pattern, path.Base(part))
			if whole || last {
				return true
			}
		}
	}
	return false
}

func readYAML(dir, name string) map[string]any {
	text, _ := textfile.Read(filepath.Join(dir, name), textfile.MaxSettings) // a missing file is an empty one
	fields, _ := kube.ParseYAML(text)
	return fields
}

// valuesDiffer allows for Helm, which stores the values of a chart's subcharts among its own, and with --reuse-values the given ones too.
func (c chart) valuesDiffer(own, given map[string]any, dir string) bool {
	hasSubcharts := c.hasSubcharts(dir)
	return slices.ContainsFunc(diff.Compare(diff.Input{Before: c.Values, After: own, ExactText: true}), func(leaf diff.Leaf) bool {
		var overriding any = given
		for _, step := range leaf.Path {
			if _, isMap := overriding.(map[string]any); isMap {
				overriding = diff.Child(overriding, step)
			}
		}
		return overriding == nil && (!hasSubcharts || leaf.Kind != drift.Removed)
	})
}
