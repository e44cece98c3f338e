package fleet

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"driftbot/internal/drift"
)

// ManifestName is the file in which fetch tells scan what it cloned.
const ManifestName = "driftbot-checkouts.json"

// ManifestVersion is the version of that file that this build writes.
const ManifestVersion = 1

// Manifest lists a workspace's checkouts.
type Manifest struct {
	Version   int        `json:"version"`
	Checkouts []Checkout `json:"checkouts"`
}

// Checkout is one repository, cloned or not. Its folders are relative to the workspace.
type Checkout struct {
	Forge      string       `json:"forge,omitempty"`
	Repository string       `json:"repository,omitempty"`
	Dir        string       `json:"dir,omitempty"`
	Origin     drift.Origin `json:"origin,omitzero"`
	// Jobs are those that wait for a scan. Only lists their targets, and is null in a sweep, which scans all.
	Jobs []drift.Job `json:"jobs,omitempty"`
	Only []string    `json:"only"`
	// Known is by target, and null if the issues could not be read.
	Known    map[string]drift.Known `json:"known"`
	Rewrites []Rewrite              `json:"rewrites,omitempty"`
	Error    string                 `json:"error,omitempty"`
}

// claimWorkspace refuses a folder that holds anything but an earlier fetch, since cloning deletes what is in its way.
func claimWorkspace(dir string) error {
	_, isOurs, _ := ReadManifest(dir)
	if entries, _ := os.ReadDir(dir); len(entries) > 0 && !isOurs {
		return fmt.Errorf("%s is not empty, and no earlier fetch made it; name a new folder", dir)
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	// Until the real one replaces it, a scan must not take this for a fetch of nothing.
	return Manifest{Version: ManifestVersion, Checkouts: []Checkout{{Error: "the fetch did not finish"}}}.write(dir)
}

func (m Manifest) write(dir string) error {
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, ManifestName), text, 0o640)
}

// ReadManifest reports whether dir is a workspace that fetch made, and what is in it.
func ReadManifest(dir string) (manifest Manifest, found bool, err error) {
	path := filepath.Join(dir, ManifestName)
	text, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return manifest, false, nil
	case err != nil:
		return manifest, false, err
	case json.Unmarshal(text, &manifest) != nil || manifest.Version != ManifestVersion:
		return manifest, true, fmt.Errorf("%s is damaged or from a newer driftbot; run `driftbot fetch` again", path)
	}
	return manifest, true, nil
}
