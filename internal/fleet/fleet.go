// Package fleet takes repositories through the three steps of a run: fetch, scan and sync.
//
// Only fetch and sync touch a credential, and they run none of a repository's
// code, so the three can be separate containers. One repository's failure stops
// no other, and a report can be synced only to a repository that the operator named.
package fleet

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"driftbot/internal/bot"
	"driftbot/internal/config"
	"driftbot/internal/coverage"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/git"
	"driftbot/internal/scan"
)

// Account is a connection to one of the operator's forges.
type Account struct {
	Name string
	// URL is the web address that the operator gave.
	URL    string
	Forge  forge.Forge
	Budget *bot.Budget
}

// Fleet is one run's view of the operator's repositories.
type Fleet struct {
	Operator config.Operator
	Accounts []Account
	Scan     scan.Options
	DryRun   bool
	// Drain is how long a sync may go on after its context has ended.
	Drain time.Duration
	Log   *slog.Logger

	// listed counts the repositories, and skipped those of them that had nothing to clone.
	listed, skipped int
}

// Repository is one of the operator's repositories.
type Repository struct {
	Account Account
	config.Source
	// Dir is set when a person's own working copy is used, and nothing is cloned.
	Dir string
}

// Repositories lists the configured ones. An organization that cannot be listed is an error beside the rest.
func (f *Fleet) Repositories(ctx context.Context) ([]Repository, error) {
	var found []Repository
	var problems []error
	add := func(account Account, source config.Source) {
		if !slices.ContainsFunc(found, func(r Repository) bool {
			return r.Account.Name == account.Name && strings.EqualFold(r.Name, source.Name)
		}) {
			found = append(found, Repository{Account: account, Source: source})
		}
	}
	for _, source := range f.Operator.Repositories { // these first, so that an entry by name refines its organization's
		if source.Name != "" {
			add(f.account(source.Forge), source)
		}
	}
	for _, source := range f.Operator.Repositories {
		if source.Organization == "" {
			continue
		}
		infos, err := f.account(source.Forge).Forge.Repositories(ctx, source.Organization)
		problems = append(problems, err)
		for _, info := range infos {
			hasTopic := slices.ContainsFunc(info.Topics, func(topic string) bool { return strings.EqualFold(topic, source.Topic) })
			if source.Name = info.Name; info.Usable() == nil && (hasTopic || source.Topic == "") && config.CheckRepositoryName(info.Name) == nil {
				add(f.account(source.Forge), source)
			}
		}
	}
	f.listed = len(found)
	if err := errors.Join(problems...); err != nil || len(found) > 0 {
		return found, err
	}
	return nil, errors.New("no repository matches `repositories`; check the organization and the topic, and that the bot can see them")
}

func (f *Fleet) account(name string) Account {
	return f.Accounts[max(0, slices.IndexFunc(f.Accounts, func(a Account) bool { return a.Name == name }))]
}

func (f *Fleet) open(ctx context.Context, r Repository) (*bot.Bot, error) {
	repository, err := r.Account.Forge.Open(ctx, r.Name)
	if err != nil {
		return nil, err
	}
	writer := forge.Writer(repository)
	if f.DryRun {
		writer = forge.DryRun(repository)
	}
	limits := f.Operator.Limits
	return &bot.Bot{
		Reader: repository, Writer: writer, Budget: r.Account.Budget, MostNew: limits.NewIssues, MostRetired: limits.RetiredIssues,
		Now: f.Scan.Now, Log: f.Log.With("repository", r.Name),
	}, repository.Info().Usable()
}

// Outcome is what came of one repository.
type Outcome struct {
	Repository string
	Document   drift.Document
	bot.Result
	Err error
}

// Sync brings the repository's issues in line with a document.
func (f *Fleet) Sync(ctx context.Context, r Repository, document drift.Document) Outcome {
	b, err := f.open(ctx, r)
	if err != nil {
		return Outcome{Repository: r.Name, Document: document, Err: err}
	}
	return f.sync(ctx, b, r, document)
}

// syncing keeps this process's sweeps and commands from writing to one repository at once.
var syncing sync.Map // name → *sync.Mutex

func (f *Fleet) sync(ctx context.Context, b *bot.Bot, r Repository, document drift.Document) Outcome {
	outcome := Outcome{Repository: r.Name, Document: document}
	if document.Error != "" {
		outcome.Err = errors.New(document.Error)
		if len(document.Reports) == 0 {
			return outcome
		}
	}
	policy := *cmp.Or(document.Policy, &drift.Policy{})
	if document.Policy = &policy; len(policy.Labels) == 0 {
		policy.Labels = f.Operator.Defaults.Labels
	}

	entry, _ := syncing.LoadOrStore(r.Account.URL+" "+strings.ToLower(r.Name), &sync.Mutex{})
	mutex, _ := entry.(*sync.Mutex)
	mutex.Lock()
	defer mutex.Unlock()
	drained, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(f.Drain, cancel) })()

	var err error
	outcome.Result, err = b.Sync(drained, document)
	outcome.Err = errors.Join(outcome.Err, err)
	return outcome
}

// Run does all three steps for one repository. With commandsOnly it scans just what commands ask for.
func (f *Fleet) Run(ctx context.Context, r Repository, commandsOnly bool) Outcome {
	failed := func(err error) Outcome { return Outcome{Repository: r.Name, Err: err} }
	b, err := f.open(ctx, r) // first, so that a bad token does not cost a whole scan
	if err != nil {
		return failed(err)
	}
	workspace, checkout := "", Checkout{Dir: r.Dir}
	if r.Dir == "" {
		var release func()
		if workspace, release, err = f.borrowWorkspace(ctx, r, commandsOnly); err != nil {
			return failed(err)
		}
		defer release()
		if checkout, err = f.fetch(ctx, b, r, workspace, commandsOnly); err != nil || checkout.Dir == "" {
			return failed(err)
		}
	} else if commandsOnly {
		if checkout.Only, err = rescans(ctx, b, r.Dir, f.Scan.Share); err != nil {
			return failed(err)
		}
	}

	document, err := ScanCheckout(ctx, workspace, checkout, f.Scan)
	if err != nil {
		return failed(err)
	}
	if r.Dir != "" && document.Error != "" { // its owner is at the terminal, and needs no issue to hear of it
		return failed(errors.New(document.Error))
	}
	// A missing checkout or an unmounted volume must not pass for a repository whose targets are all gone.
	if r.Dir != "" && !commandsOnly && len(document.Scope.Targets) == 0 && !git.HasCommit(ctx, r.Dir, f.Scan.Env) {
		return failed(scan.CheckSelection(r.Dir, *document.Scope))
	}
	outcome := f.sync(ctx, b, r, document)
	if r.Dir != "" && !commandsOnly && outcome.Err == nil && len(outcome.Done) == 0 {
		outcome.Err = scan.CheckSelection(r.Dir, *document.Scope)
	}
	return outcome
}

func rescans(ctx context.Context, b *bot.Bot, dir string, share coverage.Share) ([]string, error) {
	project, err := scan.OpenConfig(dir)
	if err != nil {
		// The cause may quote the file, which can be a link to a credential, and the scan gets to read this error.
		return nil, errors.New("commands wait until .driftbot.yaml can be read; `driftbot validate` says what is wrong with it")
	}
	return b.Rescans(ctx, project.Config.Policy(), share)
}
