package github

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"

	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// This file reads the repository's files, and makes branches and starts workflows.

func (r *repository) Files(ctx context.Context, commit, folder string) ([]string, error) {
	_, entries, _, err := r.api.Repositories.GetContents(ctx, r.owner, r.name, rest.PathFilter(folder), &sdk.RepositoryContentGetOptions{Ref: commit})
	if rest.HasStatus(err, http.StatusNotFound) {
		return nil, nil
	}
	var files []string
	for _, entry := range entries {
		if entry.GetType() == "file" {
			files = append(files, entry.GetPath())
		}
	}
	return files, rest.Wrap(err, "list %s in %s", folder, r.info.Name)
}

func (r *repository) File(ctx context.Context, commit, path string) (forge.File, error) {
	found, _, _, err := r.api.Repositories.GetContents(ctx, r.owner, r.name, path, &sdk.RepositoryContentGetOptions{Ref: commit})
	// For a link to a file, GitHub answers with that file, under its own path.
	if rest.HasStatus(err, http.StatusNotFound) || err == nil && (found.GetType() != "file" || found.GetPath() != path) {
		return forge.File{}, fmt.Errorf("%s in %s: %w", path, r.info.Name, fs.ErrNotExist)
	}
	var content string
	if err == nil {
		content, err = found.GetContent()
	}
	return forge.File{Path: path, Blob: found.GetSHA(), Content: []byte(content)}, rest.Wrap(err, "read %s in %s", path, r.info.Name)
}

// CreateBranch names the branch last. What it makes before that is part of nothing, and can be made again.
func (r *repository) CreateBranch(ctx context.Context, branch forge.Branch) error {
	parent, _, err := r.api.Git.GetCommit(ctx, r.owner, r.name, branch.Parent)
	if err != nil {
		return rest.Wrap(err, "read the commit %s of %s", branch.Parent, r.info.Name)
	}
	var entries []*sdk.TreeEntry
	for _, file := range branch.Files {
		entries = append(entries, &sdk.TreeEntry{Path: &file.Path, Mode: new("100644"), Type: new("blob"), Content: new(string(file.Content))})
	}
	tree, _, err := r.api.Git.CreateTree(rest.Repeatable(ctx), r.owner, r.name, parent.GetTree().GetSHA(), entries)
	var commit *sdk.Commit
	if err == nil {
		draft := sdk.Commit{Message: &branch.Message, Tree: &sdk.Tree{SHA: tree.SHA}, Parents: []*sdk.Commit{{SHA: &branch.Parent}}}
		commit, _, err = r.api.Git.CreateCommit(rest.Repeatable(ctx), r.owner, r.name, draft, nil)
	}
	if err == nil {
		_, _, err = r.api.Git.CreateRef(ctx, r.owner, r.name, sdk.CreateRef{Ref: "refs/heads/" + branch.Name, SHA: commit.GetSHA()})
	}
	return rest.CodeWrite(err, "make the branch "+branch.Name, "the permission Contents (write)")
}

func (r *repository) Dispatch(ctx context.Context, workflow, branch string, inputs map[string]string) error {
	request := sdk.CreateWorkflowDispatchEventRequest{Ref: "refs/heads/" + branch, Inputs: map[string]any{}}
	for name, value := range inputs {
		request.Inputs[name] = value
	}
	_, _, err := r.api.Actions.CreateWorkflowDispatchEventByFileName(ctx, r.owner, r.name, workflow, request)
	return rest.Dispatched(err, workflow, "the permission Actions (write)")
}
