package client

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/kube"
	"driftbot/internal/system/textfile"
)

// This file reads what a chart has under crds/. Helm installs that once, and it is in no manifest.

var definitions = collection{resource: resource{
	Name: "customresourcedefinitions", Kind: "CustomResourceDefinition", apiVersion: "apiextensions.k8s.io/v1",
}}

// definitions are those of a local chart's folder and its subcharts' folders, or else those that the release stores.
func (c chart) definitions(dir string) []kube.Object {
	var objects []kube.Object
	add := func(name string, text []byte) {
		if strings.HasPrefix(name, "crds/") && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) {
			found, _ := kube.ParseManifest(string(text)) // Helm could not have installed it either
			objects = append(objects, found...)
		}
	}
	if dir == "" {
		for _, file := range c.Files {
			add(file.Name, file.Data)
		}
		return objects
	}
	for _, folder := range append(c.enabledSubcharts(dir), dir) {
		ignored, _ := textfile.Read(filepath.Join(folder, ".helmignore"), textfile.MaxSettings)
		_ = fs.WalkDir(os.DirFS(folder), "crds", func(name string, entry fs.DirEntry, err error) error { // most charts have none
			if err == nil && !entry.IsDir() && !isIgnored(name, string(ignored)) {
				text, _ := textfile.Read(filepath.Join(folder, name), textfile.MaxOutput)
				add(name, text)
			}
			return nil
		})
	}
	return objects
}

// enabledSubcharts lists the folders of the unpacked subcharts that the release has.
func (c chart) enabledSubcharts(dir string) []string {
	declared, _ := readYAML(dir, "Chart.yaml")["dependencies"].([]any)
	entries, _ := os.ReadDir(filepath.Join(dir, "charts"))
	var folders []string
	for _, entry := range entries {
		folder := filepath.Join(dir, "charts", entry.Name())
		name := diff.Text(readYAML(folder, "Chart.yaml")["name"])
		isOptional := slices.ContainsFunc(declared, func(d any) bool {
			return diff.Get(d, "name") == name && (diff.Get(d, "condition") != nil || diff.Get(d, "tags") != nil)
		})
		if name != "" && (!isOptional || slices.Contains(c.Metadata.Dependencies, dependency{Name: name, Enabled: true})) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// readDefinitions leaves unread what the role does not allow, which a role for some namespaces never does.
func (r *reading) readDefinitions(ctx context.Context, release *kube.Release) error {
	for _, definition := range release.Definitions {
		ref := definition.Ref()
		if _, wasRead := r.out.Objects[ref]; wasRead || ref != definitions.ref(ref.Name) {
			continue
		}
		found, err := r.object(ctx, definitions, ref.Name)
		if isDenial(err) {
			return nil
		}
		if err != nil {
			return err
		}
		r.out.Objects[ref] = found
	}
	return nil
}
