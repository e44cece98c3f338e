package run

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/paths"
)

// This file knows downloaded modules by their content, since a branch or a tag can move with no commit here.

// downloads has the hash of each downloaded file, by its path among the downloads.
type downloads map[string][sha256.Size]byte

// sum is "" when nothing was downloaded.
func (d downloads) sum() string {
	if len(d) == 0 {
		return ""
	}
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(d)) {
		_, _ = fmt.Fprintf(hash, "%q %x\n", name, d[name]) // a hash takes any write
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

// areIn reports whether a person's copy has just this code. It may also have what earlier runs built.
func (d downloads) areIn(own downloads) bool {
	for name, hash := range d {
		if own[name] != hash {
			return false
		}
	}
	for name := range own {
		if _, isDownloaded := d[name]; !isDownloaded && code.IsSource(filepath.Base(name)) {
			return false
		}
	}
	return true
}

// downloaded reads what init has fetched. Before any plan, that holds nothing else.
func (p *Planning) downloaded() downloads {
	found := downloads{}
	data := p.workdir.data
	if p.Target.Engine == program.Terragrunt {
		dir := p.workdir.dir
		if fetched := p.FetchedTree(); fetched != nil {
			dir = fetched.Root().Dir
			p.addUnitsSource(found, dir)
		}
		data = p.tool.dataDir(dir)
	}
	found.add("modules", filepath.Join(data, "modules"), func(name string) bool { return name == "modules.json" })
	return found
}

// addUnitsSource leaves out what Terragrunt puts beside the module: the unit's own files, and those that it generates.
func (p *Planning) addUnitsSource(found downloads, dir string) {
	if _, isDownloaded := p.Evaluation.UnitSource(); !isDownloaded {
		return
	}
	top := p.packageOf(dir)
	generated := pie.Map(p.Evaluation.GeneratedFiles(), filepath.Clean)
	found.add("source", top, func(name string) bool {
		own := paths.Relative(filepath.Join(top, name), dir)
		return own != "" && (slices.Contains(generated, own) || paths.Exists(filepath.Join(p.Dir, own)))
	})
}

// copied also reads all else that Terragrunt has put in its cache. It does not refresh or remove what another branch has left there.
func (p *Planning) copied() downloads {
	found := p.downloaded()
	if p.Target.Engine != program.Terragrunt {
		return found
	}
	if fetched := p.FetchedTree(); fetched != nil {
		isState := func(name string) bool { return strings.Contains(filepath.Base(name), ".tfstate") }
		found.add("source", p.packageOf(fetched.Root().Dir), isState)
	}
	return found
}

// packageOf returns the top of the copy in Terragrunt's cache that a module lies in.
func (p *Planning) packageOf(dir string) string {
	const depthOfPackage = 2 // under the cache are two folders that are named by hashes
	cache := paths.Resolved(p.DownloadDir())
	steps := strings.Split(paths.Relative(dir, cache), "/")
	return filepath.Join(cache, filepath.Join(steps[:min(len(steps), depthOfPackage)]...))
}

// add follows links, since init only links a module that lies on this machine.
func (d downloads) add(label, top string, skips func(name string) bool) {
	var walk func(name string, above []string)
	walk = func(name string, above []string) {
		folder := paths.Resolved(filepath.Join(top, name))
		if slices.Contains(above, folder) {
			return
		}
		entries, _ := os.ReadDir(folder) // a stack with no modules has no folder for them
		for _, entry := range entries {
			inner := filepath.Join(name, entry.Name())
			path := filepath.Join(folder, entry.Name())
			switch {
			case entry.Name() == ".git", strings.HasPrefix(entry.Name(), ".terraform"), strings.HasPrefix(entry.Name(), ".terragrunt"):
			case paths.IsFolder(path):
				walk(inner, append(slices.Clip(above), folder))
			case !skips(inner) && isRegular(paths.Resolved(path)):
				content, _ := os.ReadFile(path) // the tool cannot read it either
				d[label+"/"+filepath.ToSlash(inner)] = sha256.Sum256(content)
			}
		}
	}
	walk("", nil)
}
