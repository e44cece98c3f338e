package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/config"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/hosted"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// This file sets up an apply in a person's own checkout, with their own .terraform.

// enter preserves what would change the person's next command: their lock file, and the backend and workspace that they have selected.
func (w *workdir) enter(withLockFile []string) error {
	kept := pie.Map(withLockFile, func(folder string) string { return filepath.Join(folder, code.LockFile) })
	kept = append(kept, w.selection())
	if backend := filepath.Join(w.data, "terraform.tfstate"); paths.Exists(backend) {
		kept = append(kept, backend)
	}
	return errors.Join(pie.Map(kept, w.preserve)...)
}

// selection is the file that names the selected workspace.
func (w *workdir) selection() string { return filepath.Join(w.data, "environment") }

// overrideSelection keeps the workspace that a person has selected from being planned.
// The tool refuses `workspace select` while TF_WORKSPACE is set, so a wrapper or a hook starts from the same file as in a scan.
func (p *Planning) overrideSelection() {
	hasSelected := paths.Exists(p.workdir.selection()) && !hosted.IsBackend(p.Tree.Root().Backend)
	switch {
	case p.Workspace == "" && !hasSelected, p.tool.env["TF_WORKSPACE"] != "":
	case p.isSteered():
		p.workdir.selectsByFile = true
	default:
		p.tool.env["TF_WORKSPACE"] = cmp.Or(p.Workspace, config.DefaultWorkspace)
	}
}

// selectWorkspace takes "" for none.
func (w *workdir) selectWorkspace(workspace string) error {
	if workspace == "" {
		return paths.IgnoreMissing(os.Remove(w.selection()))
	}
	if err := os.MkdirAll(w.data, 0o700); err != nil {
		return err
	}
	return os.WriteFile(w.selection(), []byte(workspace), 0o600)
}

// initCheckout makes sure that the checkout's copy of each module is what its source has now, which init alone does not.
func (p *Planning) initCheckout(ctx context.Context) error {
	if p.initializedCheckout {
		return nil
	}
	p.overrideSelection()
	elsewhere := p.elsewhere()
	if proc.Getenv(p.Target.Env, pluginCacheVariable) == "" { // the checkout must not depend on driftbot's cache
		delete(p.tool.env, pluginCacheVariable)
	}
	folder := filepath.Join(p.workdir.data, "modules")
	if p.Target.Engine == program.Terragrunt && paths.Exists(p.DownloadDir()) {
		folder = p.DownloadDir()
	}
	wasThere := paths.Exists(folder)
	if err := p.runInit(ctx); err != nil {
		return err
	}
	fresh := p.downloaded()
	if own := p.copied(); wasThere && len(own) > 0 {
		if err := elsewhere.runInit(ctx); err != nil {
			return err
		}
		if fresh = elsewhere.downloaded(); !elsewhere.copied().areIn(own) {
			if err := p.setAside(folder); err != nil {
				return err
			}
			if err := p.runInit(ctx); err != nil {
				return err
			}
			fresh = p.downloaded()
		}
	}
	p.downloads = fresh
	p.modules = fresh.sum()
	p.initializedCheckout = true
	return nil
}

// elsewhere returns the same stack, set up to download into a temporary folder.
func (p *Planning) elsewhere() *Planning {
	other := *p
	other.Stack = new(*p.Stack)
	other.Tree = code.LoadTree(p.Tree.Root().Dir)
	other.DownloadTo = filepath.Join(p.Target.TempDir, "downloads")
	other.workdir = new(*p.workdir)
	other.workdir.data = other.DownloadTo
	other.tool = new(*p.tool)
	other.tool.env = maps.Clone(p.tool.env)
	if p.Target.Engine == program.Terragrunt && paths.Exists(p.DownloadDir()) {
		other.tool.env["TG_DOWNLOAD_DIR"] = other.DownloadTo
	} else {
		other.tool.env["TF_DATA_DIR"] = other.DownloadTo
	}
	return &other
}

// setAside keeps an outdated copy, since it may hold a person's edits or what an apply has built.
func (p *Planning) setAside(folder string) error {
	if holdsState(folder) {
		return fmt.Errorf("the modules in %s are not what their sources have now, and a state lies among them; move that to a backend, and remove the folder", folder)
	}
	kept := filepath.Join(p.workdir.data, "replaced-"+p.Target.Now.UTC().Format("20060102T150405"))
	p.Target.Log.Warn("the checkout's downloaded modules are not what their sources have now, and are fetched again", "moved_to", kept)
	if err := os.MkdirAll(kept, 0o750); err != nil {
		return err
	}
	// A Terragrunt repository need not ignore the data folder.
	if err := os.WriteFile(filepath.Join(kept, ".gitignore"), []byte("*\n"), 0o600); err != nil {
		return err
	}
	return os.Rename(folder, filepath.Join(kept, filepath.Base(folder)))
}

func holdsState(folder string) bool {
	found := false
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
		isBackendRecord := filepath.Base(filepath.Dir(path)) == code.DataDir
		found = found || strings.HasSuffix(path, ".tfstate") && !isBackendRecord
		return nil
	})
	return found
}
