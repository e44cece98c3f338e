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
	"time"

	"driftbot/internal/bot"
	"driftbot/internal/config"
	"driftbot/internal/forge"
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
	Scanner
	DryRun bool
	// ScannedFrom names a mirror whose scans count as the repository's own.
	ScannedFrom string
	// Announces, if set, reports whether a channel will hear of what was done in a repository.
	Announces func(repository string, done bot.Done) bool
	// Cache keeps how far each repository's comments have been looked through.
	Cache forge.Cache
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
		infos, err := f.account(source.Forge).Forge.Repositories(ctx, source.Organization, source.Topic)
		problems = append(problems, err)
		for _, info := range infos {
			source.Name = info.Name
			if info.Usable() == nil && config.CheckRepositoryName(info.Name) == nil {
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

// Open connects a bot to the repository.
func (f *Fleet) Open(ctx context.Context, r Repository) (*bot.Bot, error) {
	repository, err := r.Account.Forge.Open(ctx, r.Name)
	if err != nil {
		return nil, err
	}
	writer := forge.Writer(repository)
	if f.DryRun {
		writer = forge.DryRun(repository)
	}
	limits := f.Operator.Limits
	trusted := &branchOnForge{reader: repository, name: cmp.Or(r.Branch, repository.Info().DefaultBranch), engines: f.Engines}
	return &bot.Bot{
		Branch: trusted.name, BranchPolicy: trusted.policy, CheckPatch: trusted.checkPatch,
		Reader: repository, Writer: writer, Engines: f.Engines.Wording(), Commands: f.Commands, Cache: f.Cache,
		Budget: r.Account.Budget, MostNew: limits.NewIssues, MostRetired: limits.RetiredIssues,
		Announces: func(done bot.Done) bool { return f.Announces != nil && f.Announces(r.Name, done) },
		Now:       f.Scan.Now, Log: f.Log.With("repository", r.Name),
	}, repository.Info().Usable()
}
