package applier

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/bot/fleet"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/render"
	"driftbot/internal/resolve/apply"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file is what has to hold before an issue is applied.

var issueNumber = regexp.MustCompile(`^#?(\d{1,9})$|^https?://[^/]+(/.+)/issues/(\d{1,9})(?:[/#?].*)?$`)

// findIssue reads the issue, and makes sure that the bot wrote it.
func (a *application) findIssue(ctx context.Context) (err error) {
	reader := a.bot.Reader
	written := issueNumber.FindStringSubmatch(a.order.Issue)
	if written == nil {
		return a.findIssueOf(ctx, strings.TrimPrefix(a.order.Issue, "./"))
	}
	if name := reader.Info().Name; written[2] != "" && !strings.HasSuffix(strings.ToLower(written[2]), "/"+strings.ToLower(name)) {
		return refuse("That issue is not of " + prose.Quote(name) + ", which this checkout is of.")
	}
	number, _ := strconv.Atoi(written[1] + written[3]) // they are a few digits
	if a.issue, err = reader.Issue(ctx, number); errors.Is(err, forge.ErrGone) {
		return refuse(prose.Quote(reader.Info().Name) + " has no issue " + prose.Text(strconv.Itoa(number)) + ".")
	} else if err != nil {
		return err
	}
	a.page = page.Read(a.issue.Title, a.issue.Body)
	switch {
	case errors.Is(a.page.Problem, record.ErrNone):
		return refuse("Issue " + prose.Text(strconv.Itoa(number)) + " is not one of driftbot's.")
	case a.page.Problem != nil:
		return refuse("The issue cannot be read: " + prose.Text(a.page.Problem.Error()) + ".")
	}
	return a.checkAuthor(ctx, a.issue.Author)
}

func (a *application) findIssueOf(ctx context.Context, target string) error {
	open, err := a.bot.Reader.OpenIssues(ctx)
	if err != nil {
		return err
	}
	err = refuse("No open issue is about a target " + prose.Name(target) + ". Give --issue the issue's number.")
	slices.SortFunc(open, func(a, b forge.Issue) int { return a.Number - b.Number })
	for _, issue := range open {
		read := page.Read(issue.Title, issue.Body)
		if read.Problem != nil || read.Record.Identity != (record.Identity{Kind: record.Target, Key: target}) {
			continue
		}
		a.issue, a.page = issue, read
		if err = a.checkAuthor(ctx, issue.Author); err == nil {
			break
		}
	}
	return err
}

// checkAuthor refuses an issue that someone made to look like the bot's. Its author could tick every box.
func (a *application) checkAuthor(ctx context.Context, author string) error {
	reader := a.bot.Reader
	foreign := refuse(prose.Quote(author) + " wrote this issue, and is not known to be driftbot's account. If it is, name it with --bot.")
	if strings.EqualFold(author, cmp.Or(a.order.Bot, reader.Login())) {
		return nil
	}
	own, err := reader.Issues(ctx, "")
	isBots := func(issue forge.Issue) bool { return page.Read(issue.Title, issue.Body).Problem == nil }
	if err != nil || a.order.Bot != "" || slices.ContainsFunc(own, isBots) { // then the bot is another
		return cmp.Or(err, foreign)
	}
	if strings.HasSuffix(author, "[bot]") { // only an administrator installs an app
		return nil
	}
	writes, err := reader.CanWrite(ctx, author)
	if writes || err != nil && !errors.Is(err, forge.ErrCannotTell) {
		return err
	}
	return foreign
}

func (a *application) checkIssue() error {
	r, site := a.page.Record, a.bot.Site()
	if why := apply.WhyUnfit(r, a.issue.Open, site.Engines.Of(r.Report)); why != "" {
		return refuse(why)
	}
	if !render.Shows(site, a.page) {
		return refuse(apply.Altered)
	}
	if a.order.Digest != nil && a.order.Digest.Seen != r.ApplyDigest() {
		return refuse("The issue has changed since " + prose.Quote(a.record.AskedBy) + " asked for this. Review it, and comment `/driftbot apply` again.")
	}
	if unticked := render.Unreviewed(site, a.page); len(unticked) > 0 {
		return refuse("These review boxes are not ticked:", unticked...)
	}
	return nil
}

// checkAgain reads the issues, the branch and the checkout once more, since a plan and a person's answer can take long.
func (a *application) checkAgain(ctx context.Context, reach engine.Reach) (err error) {
	seen := a.page.Record.ApplyDigest()
	holds := a.page.Record.Holds
	if a.issue, err = a.bot.Reader.Issue(ctx, a.issue.Number); err != nil {
		return err
	}
	a.page = page.Read(a.issue.Title, a.issue.Body)
	if a.page.Problem != nil || a.page.Record.ApplyDigest() != seen || !reflect.DeepEqual(a.page.Record.Holds, holds) {
		return refuse("The issue changed while the plan was being made. Review it, and run this again.")
	}
	return cmp.Or(a.checkIssue(), a.checkHead(ctx), a.checkUnmoved(ctx, reach), a.checkState(ctx, reach), checkUnchanged(reach))
}

// checkUnchanged covers what Git does not follow: ignored and prepared files, and downloaded modules.
func checkUnchanged(reach engine.Reach) error {
	changed := reach.Changed()
	if len(changed) == 0 {
		return nil
	}
	return refuse(prose.Names(changed, 5) + " changed after the plan was made, and the apply could read that. Run this again. " +
		"If something keeps writing there, stop it, or have it write outside the checkout or to a `.log` file.")
}

// checkUnmoved refuses a checkout that is no longer the reviewed commit, but for what driftbot knows that its own steps have written.
func (a *application) checkUnmoved(ctx context.Context, reach engine.Reach) error {
	if a.git().Resolve(ctx, "HEAD") != a.record.Commit {
		return refuse("The checkout has moved to another commit while the plan was being made. Go back, and run this again.")
	}
	changed, err := a.changedFiles(ctx)
	changed = slices.DeleteFunc(changed, func(file string) bool {
		return slices.Contains(reach.Prepared, file) || slices.Contains(reach.Written, file) || a.isGenerated(file)
	})
	if err != nil || len(changed) == 0 {
		return err
	}
	return refuse(prose.Names(changed, 5) + " changed while the plan was being made, and no review covers that. " +
		"Commit and push the changes, or if the plan's own commands write there, take those files out of Git." + wayBack(changed))
}

// hasOtherCode reports whether a scan of the checkout's folders would now be of other code than was applied.
// The apply itself may have written any other kind of file.
func (a *application) hasOtherCode(ctx context.Context, folders []string) bool {
	changed, err := a.changedFiles(ctx)
	untracked, _, untrackedErr := a.git().Untracked(ctx)
	added := slices.DeleteFunc(drift.Without(untracked, a.untracked), func(file string) bool { return !paths.InsideAny(file, folders) })
	isCode := func(file string) bool { return readByItself.MatchString(file) && !a.isGenerated(file) }
	isMoved := a.git().Resolve(ctx, "HEAD") != a.record.Commit
	return err != nil || untrackedErr != nil || isMoved || slices.ContainsFunc(slices.Concat(changed, added), isCode)
}

// changedFiles lists the tracked files that differ from the commit.
func (a *application) changedFiles(ctx context.Context) ([]string, error) {
	return a.git().Differing(ctx, variables.MatchString) // where people keep their credentials
}

func (a *application) git() git.Repository {
	return git.Repository{Dir: a.project.Root, Env: a.Scan.Env}
}

// checkCheckout demands the scanned branch's latest commit, as the forge has it.
func (a *application) checkCheckout(ctx context.Context, r fleet.Repository) error {
	checkout := a.git()
	branch := prose.Quote(a.bot.Branch)
	a.record.By = a.bot.Reader.Login()
	a.record.Commit = checkout.Resolve(ctx, "HEAD")
	if git.Root(a.project.Root) == "" || a.record.Commit == "" {
		return refuse("This folder is no Git checkout. Run this in one of the branch " + branch + ".")
	}
	if origin := fleet.OriginOf(ctx, a.project.Root, a.Scan.Env); !a.IsFrom(ctx, origin, r, a.bot.Reader.Info()) {
		return refuse("This is a checkout of " + prose.Quote(origin.Repository) + ", and the issue is of " + prose.Quote(r.Name) + ".")
	}
	if scanned := a.page.Record.Branch; scanned != "" && scanned != a.bot.Branch {
		return refuse("The issue is of the branch " + prose.Quote(scanned) + ". Check that out, and give " + prose.Quote("--branch "+prose.ShellWord(scanned)) + ".")
	}
	if local := checkout.Branch(ctx); local != "" && local != a.bot.Branch {
		return refuse("This is a checkout of the branch " + prose.Quote(local) + ". Check out " + branch + ", or if driftbot scans another, name that with --branch.")
	}
	changed, err := a.changedFiles(ctx)
	var untrackedErr error
	a.untracked, a.ignored, untrackedErr = checkout.Untracked(ctx)
	return cmp.Or(err, untrackedErr, a.checkHead(ctx), uncommitted(changed))
}

func (a *application) checkHead(ctx context.Context) error {
	head, err := forge.Head(ctx, a.bot.Reader, a.bot.Branch)
	if err != nil || head == a.record.Commit {
		return err
	}
	return refuse("This checkout is at " + prose.Quote(markdown.ShortCommit(a.record.Commit)) + ", and the branch " + prose.Quote(a.bot.Branch) +
		" on the forge is at " + prose.Quote(markdown.ShortCommit(head)) + ". Pull or push first.")
}

func uncommitted(files []string) error {
	if len(files) == 0 {
		return nil
	}
	return refuse("The checkout has uncommitted changes, in " + prose.Names(files, 5) + ". Commit and push them." + wayBack(files))
}

// wayBack offers to drop only what is known to be code, since a state can have any name.
func wayBack(files []string) prose.Text {
	if pie.All(files, readByItself.MatchString) {
		return " Or put them away."
	}
	return " If one is a state, it may be the only record of what was applied, so do not stash or discard it."
}
