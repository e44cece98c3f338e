package puppet

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/system/textfile"
)

// learnHiera reads the environment's data for its secrets. A compile tells of
// those that it uses, but a report can quote one of a node that is not compiled.
func (s *scan) learnHiera() {
	for _, folder := range s.dataFolders() {
		// What cannot be read here fails the compile that needs it, with Puppet's own message.
		_ = filepath.WalkDir(folder+string(filepath.Separator), func(file string, entry fs.DirEntry, _ error) error {
			if ending := filepath.Ext(file); entry != nil && entry.Type().IsRegular() && (ending == ".eyaml" || slices.Contains(dataEndings, ending)) {
				s.fleet.LearnData(readData(file))
			}
			return nil
		})
	}
}

// dataFolders lists each datadir of hiera.yaml that is in the repository.
func (s *scan) dataFolders() []string {
	settings := readData(filepath.Join(s.target.Dir(), "hiera.yaml"))
	names := []string{cmp.Or(diff.Text(diff.Get(settings, "defaults", "datadir")), "data")}
	diff.Walk(diff.Get(settings, "hierarchy"), func(at diff.Path, name any) {
		if at.Name() == "datadir" {
			names = append(names, diff.Text(name))
		}
	})
	var folders []string
	for _, name := range names {
		name, _, _ = strings.Cut(name, "%{")
		if !filepath.IsAbs(name) && filepath.IsLocal(filepath.Join(s.target.Path, name)) {
			folders = append(folders, filepath.Join(s.target.Dir(), name))
		}
	}
	return drift.SortedSet(folders)
}

// readData returns the content of a YAML or JSON file, with each scalar as it is written, or nil.
func readData(file string) any {
	text, _ := textfile.Read(file, textfile.MaxSettings) // what cannot be read is empty
	return diff.Decode(string(text))
}
