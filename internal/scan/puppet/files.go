package puppet

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var dataEndings = []string{".json", ".yaml", ".yml", ".pson"}

// dataFiles lists the JSON and YAML files that a setting names as a file, a folder or a glob.
func (s *scan) dataFiles(setting, value string) ([]string, error) {
	base, pattern := under(s.target.Dir(), value), "**"
	switch info, err := os.Stat(base); {
	case err != nil:
		base, pattern = doublestar.SplitPattern(value)
		base = under(s.target.Dir(), base)
	case !info.IsDir():
		return []string{base}, nil
	}
	names, err := doublestar.Glob(os.DirFS(base), pattern, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	if err != nil {
		return nil, fmt.Errorf("cannot list the files of `%s: %s`: %w", setting, value, err)
	}
	var files []string
	for _, name := range names {
		// A mounted ConfigMap holds every file a second time, in a hidden folder.
		if hidden := strings.Contains("/"+name, "/."); !hidden && slices.Contains(dataEndings, strings.ToLower(filepath.Ext(name))) {
			files = append(files, filepath.Join(base, name))
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("`%s: %s` names no JSON or YAML file; the path is relative to the target's folder", setting, value)
	}
	slices.Sort(files)
	return files, nil
}

// nodeOfFile returns the node that a file is named after.
func nodeOfFile(file string) string {
	name := strings.ToLower(filepath.Base(file))
	for _, ending := range append(slices.Clone(dataEndings), ".facts", ".catalog", ".last_run_report") {
		name = strings.TrimSuffix(name, ending)
	}
	return name
}
