package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"driftbot/internal/coverage"
	"driftbot/internal/drift"
	"driftbot/internal/scan"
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
	Forge      string `json:"forge,omitempty"`
	Repository string `json:"repository,omitempty"`
	Dir        string `json:"dir,omitempty"`
	// Only lists the targets that commands asked for. It is null in a sweep.
	Only     []string  `json:"only"`
	Rewrites []Rewrite `json:"rewrites,omitempty"`
	Error    string    `json:"error,omitempty"`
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

// ScanCheckout scans one checkout. A repository that cannot be scanned at all
// gives a document with an Error; only a cancelled scan gives an error.
func ScanCheckout(ctx context.Context, workspace string, c Checkout, options scan.Options) (drift.Document, error) {
	document := drift.Document{Version: drift.DocumentVersion, Reports: []drift.Report{}, Error: c.Error}
	if c.Error == "" {
		for _, rewrite := range c.Rewrites {
			var err error
			if options.Env, err = rewrite.apply(options.Env, workspace); err != nil {
				return document, err
			}
		}
		options.Only, options.Share = c.Only, options.Share.In(c.Repository)
		project, err := scan.Open(filepath.Join(workspace, c.Dir), options.Env)
		if err != nil {
			document = unreadable(err, options)
		} else if document, err = project.Scan(ctx, options); err != nil {
			return document, err
		}
	}
	document.Forge, document.Repository = c.Forge, c.Repository
	return document, nil
}

// unreadable tells a repository's owners, who do not see the bot's log, that nothing of theirs is being scanned.
func unreadable(err error, options scan.Options) drift.Document {
	document := drift.Document{Version: drift.DocumentVersion, Reports: []drift.Report{}, Error: err.Error()}
	if options.Share.Shard.Owns(drift.ConfigurationTarget) {
		document.Reports = append(document.Reports, drift.Report{
			Target: drift.ConfigurationTarget, Status: drift.Failed, Error: err.Error(),
			Context: drift.Context{ScannedAt: options.Now().UTC(), Tool: "driftbot", Reproduce: []string{"driftbot validate"}},
		})
		// This run cannot tell who may give commands, so it answers for no other issue.
		document.Scope = &coverage.Scope{Share: coverage.Share{Filters: []string{drift.ConfigurationTarget}, Shard: options.Share.Shard}}
	}
	return document
}

// Scan scans each checkout of the workspace.
func (m Manifest) Scan(ctx context.Context, workspace string, options scan.Options) ([]drift.Document, error) {
	if len(m.Checkouts) == 0 {
		return []drift.Document{{Version: drift.DocumentVersion, Reports: []drift.Report{}, Idle: true}}, nil
	}
	var documents []drift.Document
	for _, checkout := range InTurn(m.Checkouts, options.Deadline) {
		document, err := ScanCheckout(ctx, workspace, checkout, options)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}

// InTurn starts the list at another place in each run that has a deadline, so that the same repositories are not always last.
func InTurn[T any](list []T, deadline time.Time) []T {
	if deadline.IsZero() || len(list) == 0 {
		return list
	}
	start := rand.N(len(list))
	return slices.Concat(list[start:], list[:start])
}
