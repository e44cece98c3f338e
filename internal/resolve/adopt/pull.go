package adopt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops/job"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/pulls"
	"driftbot/internal/render"
	"driftbot/internal/text/markdown"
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
	addresses := drift.SortedSet(r.order.Addresses)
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

// key names the request, the findings that it adopts, and then its edits.
func (r request) key() string {
	adopted := pie.Filter(r.order.Record.Report.Items, func(item drift.Item) bool { return slices.Contains(r.offered.Adoption.Adopted, item.Address) })
	return r.keyStart() + pulls.Mark(r.order.Record.Key, adopted) + ":" + r.editsHash()
}

func (r request) keyStart() string { return "adopt:" + r.order.Key + ":" }

// editsHash goes by the lines that change, so that the same edits stay the same when the rest of a file does not.
func (r request) editsHash() string {
	lines := slices.Clone(r.offered.Adoption.Adopted)
	for line := range strings.Lines(r.offered.Adoption.Diff) {
		if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
			lines = append(lines, line)
		}
	}
	return drift.Hash(lines...)
}

func (r request) hasSameEdits(pull forge.PullRequest) bool {
	return strings.HasSuffix(page.KeyOf(pull.Body), ":"+r.editsHash())
}

// try reports whether the branch's name served.
func (r request) try(ctx context.Context) (bool, error) {
	pull, err := r.Reader.PullRequestFrom(ctx, r.branch.Name, r.branch.Base)
	isOwn := strings.HasPrefix(page.KeyOf(pull.Body), r.keyStart())
	if err != nil || pull.Closed && !isOwn {
		return false, err
	}
	if pull.Number == 0 {
		pull = r.twin(ctx)
	}
	if pull.Number > 0 {
		r.offered.Pull = pull.Number
		r.offered.Earlier = !isOwn
		r.offered.Differs = !isOwn && !r.hasSameEdits(pull)
		return true, nil
	}
	head, err := forge.Head(ctx, r.Reader, r.branch.Name)
	if errors.Is(err, forge.ErrNoBranch) {
		return true, r.create(ctx, false)
	}
	if err != nil {
		return false, err
	}
	if isSame, err := r.hasPatch(ctx, head); err != nil || !isSame { // it is somebody's
		return false, err
	}
	return true, r.create(ctx, true)
}

// twin returns the bot's open pull request with these edits, from a request that spelled the addresses otherwise.
func (r request) twin(ctx context.Context) forge.PullRequest {
	const mostRead = 20
	open, _ := r.Reader.PullRequests(ctx, mostRead) // a token that may not read them is told so when it opens one
	for _, pull := range open {
		if strings.EqualFold(pull.Author, r.Reader.Login()) && r.hasSameEdits(pull) {
			return pull
		}
	}
	return forge.PullRequest{}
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
