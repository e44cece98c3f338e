// Package adopt takes a patch from a scan to a pull request.
//
// The patch comes from where the repository's code ran, so only its edits are used: the files, the
// branch and what may be edited come from the forge. A request gets one pull request, however often it
// is performed. A branch that exists is never pushed to, and nothing is merged.
package adopt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"driftbot/internal/chatops/job"
	"driftbot/internal/drift"
	"driftbot/internal/drift/patch"
	"driftbot/internal/forge"
)

// Prepare is the scan's part of the job.
func Prepare(ctx context.Context, checkout job.Checkout, work drift.Job) (string, error) {
	if len(work.Targets) != 1 {
		return "", errors.New("an adoption is about one target")
	}
	adoption, err := checkout.Adopt(ctx, work.Targets[0], work.Addresses)
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(adoption)
	return string(text), err
}

// Offered is what came of a request.
type Offered struct {
	Adoption drift.Adoption
	// Pull is the pull request. Earlier means that another request opened it, and Differs that it has other edits by now.
	Pull             int
	Earlier, Differs bool
	// Failure says why there is none.
	Failure string
}

// Offer is sync's part of the job. It returns an Offered as JSON.
func Offer(ctx context.Context, site job.Site, order job.Order) (string, error) {
	var offered Offered
	if err := json.Unmarshal([]byte(order.Output), &offered.Adoption); err != nil || offered.Adoption.Target != order.Record.Key {
		return "", errors.New("the scan's patch cannot be read, or is for another target")
	}
	if adoption := offered.Adoption; len(adoption.Adopted) > 0 {
		branch, err := patched(ctx, site, adoption)
		if err != nil {
			return "", err
		}
		r := request{Site: site, order: order, branch: branch, offered: &offered}
		if err = r.open(ctx); err != nil && !errors.Is(err, forge.ErrMayNotWrite) {
			err = r.open(ctx) // a reply may have been lost, or another run was quicker
		}
		if err != nil && (ctx.Err() != nil || errors.Is(err, forge.ErrRateLimited)) {
			return "", err
		}
		if err != nil {
			offered.Failure = err.Error()
		}
	}
	offered.Adoption.Files = nil
	text, err := json.Marshal(offered)
	return string(text), err
}

// patched checks the patch, and makes its edits in the branch's files.
func patched(ctx context.Context, site job.Site, adoption drift.Adoption) (forge.Branch, error) {
	branch := forge.Branch{Base: site.Branch}
	var err error
	if branch.Parent, err = forge.Head(ctx, site.Reader, site.Branch); err != nil {
		return branch, err
	}
	if !drift.IsCommit(adoption.Commit) || len(adoption.Files) == 0 {
		return branch, errors.New("the scan's patch is of no commit, or edits nothing")
	}
	if err := patch.CheckSize(adoption.Files); err != nil {
		return branch, err
	}
	if err := site.CheckPatch(ctx, branch.Parent, adoption); err != nil {
		return branch, err
	}
	for _, edits := range adoption.Files {
		file, err := unchangedSince(ctx, site, adoption.Commit, branch.Parent, edits.Path)
		if err == nil {
			file.Content, err = edits.Apply(file.Content)
		}
		if err == nil && slices.ContainsFunc(branch.Files, func(other forge.File) bool { return other.Path == file.Path }) {
			err = fmt.Errorf("the scan's patch has %s twice", file.Path)
		}
		if err != nil {
			return branch, err
		}
		branch.Files = append(branch.Files, file)
	}
	return branch, nil
}

// unchangedSince returns a file of the branch's latest commit, if it is what the scan edited.
func unchangedSince(ctx context.Context, site job.Site, scanned, latest, path string) (forge.File, error) {
	file, err := site.Reader.File(ctx, latest, path)
	if err != nil || scanned == latest {
		return file, err
	}
	was, err := site.Reader.File(ctx, scanned, path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !bytes.Equal(was.Content, file.Content) {
		err = fmt.Errorf("%s on the branch %s is not what was scanned; ask again", path, site.Branch)
	}
	return file, err
}
