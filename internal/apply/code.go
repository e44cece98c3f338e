package apply

import (
	"context"
	"path"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/markdown"
	"driftbot/internal/prose"
	"driftbot/internal/record"
)

// WhyUnseen says why the commit may apply what no reviewer saw, or returns "".
// A commit can change a hidden value, one that is known only after the apply, or a provisioner's command, and leave the issue and its ticks as they are.
func WhyUnseen(ctx context.Context, reader forge.Reader, shown record.Record, commit string, isRead func(file string) bool) (prose.Text, error) {
	reviewed := shown.ReviewedCommit()
	if reviewed == commit || !shown.HidesValues() {
		return "", nil
	}
	var since forge.Comparison
	if drift.IsCommit(reviewed) && drift.IsCommit(commit) {
		var err error
		if since, err = reader.Compare(ctx, reviewed, commit); err != nil {
			return "", err
		}
	}
	changed := slices.DeleteFunc(since.Files, func(file string) bool { return path.Base(file) == "README.md" || !isRead(file) })
	if len(changed) == 0 && len(since.Commits) > 0 && !since.MoreFiles {
		return "", nil
	}

	why := "The code has changed since the review at " + prose.Quote(markdown.ShortCommit(reviewed))
	if slices.Sort(changed); len(changed) > 0 {
		why += ", in " + prose.Names(slices.Compact(changed), 5)
	}
	why += ". The issue does not show every value, so read that change, and then comment "
	if shown.Report.Commit != commit {
		why += "`/driftbot rescan`, and after its reply "
	}
	return why + "`/driftbot ack`.", nil
}
