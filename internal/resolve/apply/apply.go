// Package apply decides whether a plan is the one that an issue's reviewers saw.
//
// The issue's marker says what was reviewed, and grants nothing: it counts only where the issue's
// text shows the same, and a tick counts only where a reader can see it. It reaches the
// forge only through the reader and the writer that it is given.
package apply

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/chatops/job"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/prose"
)

// Altered is why an issue is not applied whose text and marker disagree.
const Altered prose.Text = "The issue's text is not what its hidden marker says, so someone edited one of them, or an older driftbot wrote it. " +
	"Comment `/driftbot rescan` to have it written anew, and review it again."

// WhyUnfit says why an issue cannot be applied whatever is ticked, or returns "".
func WhyUnfit(r record.Record, open bool, words wording.Engine) prose.Text {
	switch {
	case r.Kind != record.Target:
		return "The issue is about no single target. Name the issue of the one that you mean."
	case r.Report.Path == "":
		return "The issue was filed from saved output, so there is no code of it to plan. Apply it the way that made that output."
	case drift.IsInventory(r.Key):
		return "These resources are in no stack, so there is nothing to apply. The issue has the code that imports each, and the command that deletes it."
	case !words.Applies:
		return "driftbot applies OpenTofu, Terraform and Terragrunt, and this target is of " + words.Name + ". Apply it with that tool."
	case !open:
		return "The issue is closed."
	case r.Failure != nil:
		return "The last scan of this target was not complete, so the issue may not show all that applying does. Put that right first."
	case r.Snooze != nil:
		return "The whole issue is snoozed. Comment `/driftbot resume` first."
	case r.Clean != nil, !r.NeedsApplying():
		return "The issue has nothing that applying would change, apart from what is snoozed or ignored."
	}
	return ""
}

// A Digest stands for one request to apply: the comment that made it, and what its author saw.
type Digest struct {
	Comment int64
	Seen    string
}

func (d Digest) String() string { return strconv.FormatInt(d.Comment, 10) + "-" + d.Seen }

var digestText = regexp.MustCompile(`^(\d{1,18})-([0-9a-f]{32})$`)

// ParseDigest reads what String wrote.
func ParseDigest(text string) (Digest, error) {
	parts := digestText.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return Digest{}, errors.New("it is no digest; give the one that `/driftbot apply` passed to the workflow")
	}
	comment, err := strconv.ParseInt(parts[1], 10, 64)
	return Digest{Comment: comment, Seen: parts[2]}, err
}

// Dispatch starts the repository's workflow, if the issue is still what the order's author saw. It returns the digest.
func Dispatch(ctx context.Context, site job.Site, order job.Order) (string, error) {
	switch r := order.Record; {
	case r.Clean != nil:
		return "", job.Refusal("I started nothing, because a new scan finds nothing to apply.")
	case r.Failure != nil:
		return "", job.Refusal("I started nothing, because a new scan was not complete.")
	case r.ApplyDigest() != order.Decision:
		return "", job.Refusal("I started nothing, because a new scan finds other changes than you saw. The issue shows them now. Review it, and give the command again.")
	}
	why, err := whyPlainlyUnseen(ctx, site.Reader, order.Record, *order.Scan)
	if err != nil || why != "" { // which the workflow would find too, after someone had approved it
		return "", cmp.Or(err, error(job.Refusal("I started nothing. "+why)))
	}
	comment, _, _ := strings.Cut(order.Key, ".")
	digest := comment + "-" + order.Decision
	inputs := map[string]string{"issue": strconv.Itoa(order.Issue), "digest": digest}
	return digest, site.Writer.Dispatch(ctx, order.Policy.Apply.Workflow, site.Branch, inputs)
}

// whyPlainlyUnseen looks only at the target's own folders. What else matters is known once there is a plan to apply.
func whyPlainlyUnseen(ctx context.Context, reader forge.Reader, shown record.Record, scan drift.Report) (prose.Text, error) {
	code := Code{Commit: scan.Commit, Modules: scan.Modules, IsCompared: true}
	if reviewed := shown.ReviewedCommit(); reviewed != scan.Commit && drift.IsCommit(reviewed) && drift.IsCommit(scan.Commit) {
		since, err := reader.Compare(ctx, reviewed, scan.Commit)
		if err != nil {
			return "", err
		}
		code.Changed = slices.DeleteFunc(since.Files, func(file string) bool { return !slices.Contains(scan.Folders, path.Dir(file)) })
		code.Changed = slices.Compact(slices.Sorted(slices.Values(code.Changed)))
	}
	return WhyUnseen(shown, code), nil
}
