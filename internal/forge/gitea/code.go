package gitea

import (
	"context"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"

	sdk "code.gitea.io/sdk/gitea"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// This file reads the repository's files, and makes branches and starts workflows.

const writeScope = "the scope write:repository, and write access to the code"

func (r *repository) Files(ctx context.Context, commit, folder string) ([]string, error) {
	entries, _, err := r.api(ctx).ListContents(r.owner, r.name, commit, rest.PathFilter(folder))
	if rest.HasStatus(err, http.StatusNotFound) {
		return nil, nil
	}
	var files []string
	for _, entry := range entries {
		if entry.Type == "file" {
			files = append(files, entry.Path)
		}
	}
	return files, rest.Wrap(err, "list %s in %s", folder, r.info.Name)
}

func (r *repository) File(ctx context.Context, commit, path string) (forge.File, error) {
	found, _, err := r.api(ctx).GetContents(r.owner, r.name, commit, path)
	if rest.HasStatus(err, http.StatusNotFound) || err == nil && (found.Type != "file" || found.Content == nil) {
		return forge.File{}, fmt.Errorf("%s in %s: %w", path, r.info.Name, fs.ErrNotExist)
	}
	file := forge.File{Path: path}
	if err == nil {
		file.Blob = found.SHA
		file.Content, err = base64.StdEncoding.DecodeString(*found.Content)
	}
	return file, rest.Wrap(err, "read %s in %s", path, r.info.Name)
}

// CreateBranch starts from the base as it is by then. Gitea refuses if one of the files has changed since Parent.
func (r *repository) CreateBranch(ctx context.Context, branch forge.Branch) error {
	options := sdk.ChangeFilesOptions{Branch: branch.Base, NewBranch: branch.Name, Message: branch.Message}
	for _, file := range branch.Files {
		content := base64.StdEncoding.EncodeToString(file.Content)
		options.Files = append(options.Files, &sdk.ChangeFileOperation{Operation: "update", Path: file.Path, SHA: file.Blob, Content: content})
	}
	_, _, err := r.api(ctx).ChangeFiles(r.owner, r.name, options)
	return rest.CodeWrite(err, "make the branch "+branch.Name, writeScope)
}

func (r *repository) Dispatch(ctx context.Context, workflow, branch string, inputs map[string]string) error {
	options := sdk.CreateActionWorkflowDispatchOption{Ref: "refs/heads/" + branch, Inputs: inputs}
	_, _, err := r.api(ctx).DispatchRepoActionWorkflow(r.owner, r.name, workflow, options, false)
	return rest.Dispatched(err, workflow, writeScope)
}
