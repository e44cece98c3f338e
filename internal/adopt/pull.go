package adopt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/job"
	"driftbot/internal/markdown"
	"driftbot/internal/page"
	"driftbot/internal/render"
)

// This file finds or opens a request's pull request.

// A request is one comment's patch, on its way to the forge.
type request struct {
	job.Site
	order job.Order
	// branch has all but its name and its message.
	branch  forge.Branch
	offered *Offered
}

// mostBranches is how often the same addresses of one issue can be adopted.
const mostBranches = 20

// open goes through the names that these addresses' branches have, until it finds their pull request or a free one.
func (r request) open(ctx context.Context) error {
	addresses := slices.Compact(slices.Sorted(slices.Values(r.order.Addresses)))
	stem := fmt.Sprintf("driftbot/adopt-%d-%.6s", r.order.Issue, drift.Hash(addresses...))
	for n := 1; n <= mostBranches; n++ {
		r.branch.Name = stem
		if n > 1 {
			r.branch.Name = fmt.Sprint(stem, "-", n)
		}
		if done, err := r.try(ctx); done || err != nil {
			return err
		}
	}
	return fmt.Errorf("%d branches named like %s are taken", mostBranches, stem)
}

func (r request) key() string { return "adopt:" + r.order.Key }

// try reports whether the branch's name served.
func (r request) try(ctx context.Context) (bool, error) {
	pull, err := r.Reader.PullRequestFrom(ctx, r.branch.Name, r.branch.Base)
	isOwn := page.KeyOf(pull.Body) == r.key()
	if err != nil || pull.Closed && !isOwn {
		return false, err
	}
	if isOwn {
		r.offered.Pull = pull.Number
		return true, nil
	}
	head, err := forge.Head(ctx, r.Reader, r.branch.Name)
	exists, isSame := !errors.Is(err, forge.ErrNoBranch), false
	if err == nil {
		isSame, err = r.hasPatch(ctx, head)
	}
	switch {
	case err != nil && exists:
		return false, err
	case pull.Number > 0:
		r.offered.Pull, r.offered.Earlier, r.offered.Differs = pull.Number, true, !isSame
		return true, nil
	case exists && !isSame: // it is somebody's
		return false, nil
	}
	return true, r.create(ctx, exists)
}

// hasPatch reports whether a branch has the patch, and nothing else of its own.
func (r request) hasPatch(ctx context.Context, head string) (bool, error) {
	for _, wanted := range r.branch.Files {
		file, err := r.Reader.File(ctx, head, wanted.Path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && !bytes.Equal(file.Content, wanted.Content) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
	}
	own, err := r.Reader.Compare(ctx, r.branch.Parent, head)
	return len(own.Commits) == 1 && len(own.Files) == len(r.branch.Files), err
}

func (r request) create(ctx context.Context, hasBranch bool) error {
	info := r.Reader.Info()
	title, body := render.AdoptionPull(r.offered.Adoption, r.order.Issue, r.order.Author, markdown.Links{CommitURL: info.CommitURL})
	if !hasBranch {
		r.branch.Message = fmt.Sprintf("%s\n\nIt makes the code say what is live. See #%d.\n", title, r.order.Issue)
		if err := r.Writer.CreateBranch(ctx, r.branch); err != nil {
			return err
		}
	}
	pull, err := r.Writer.CreatePullRequest(ctx, forge.PullDraft{Branch: r.branch.Name, Base: r.branch.Base, Title: title, Body: page.Keyed(body, r.key())})
	r.offered.Pull = pull.Number
	return err
}
