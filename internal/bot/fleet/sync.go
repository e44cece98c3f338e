package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"driftbot/internal/bot"
	"driftbot/internal/drift"
	"driftbot/internal/scan"
)

// Outcome is what came of one repository.
type Outcome struct {
	Repository string
	Document   drift.Document
	bot.Synced
	Err error
}

// SyncAll syncs each document to its repository, the riskiest first, and hands over each outcome.
// Its error is about the documents that belong to no repository.
func (f *Fleet) SyncAll(ctx context.Context, documents []drift.Document, take func(context.Context, Outcome)) error {
	slices.SortStableFunc(documents, func(a, b drift.Document) int { return b.Risk().Rank() - a.Risk().Rank() }) // for the write budget
	repositories, err := f.Repositories(ctx)
	problems := []error{err}
	limits := rateLimits{}
	for _, document := range documents {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		r, err := repositoryOf(document, repositories)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		if limits.skip(r) {
			continue
		}
		if document.Policy == nil && document.Repository == "" {
			project, err := scan.OpenConfig(".", f.Engines)
			if err != nil {
				return err
			}
			document.Policy = project.Config.Policy()
		}
		outcome := f.syncDocument(ctx, r, document)
		limits.note(r, outcome.Err)
		take(ctx, outcome)
	}
	return errors.Join(append(problems, limits.err())...)
}

func (f *Fleet) syncDocument(ctx context.Context, r Repository, document drift.Document) Outcome {
	b, err := f.Open(ctx, r)
	if err != nil {
		return Outcome{Repository: r.Name, Document: document, Err: err}
	}
	if err := f.checkOrigin(ctx, b, r, document.Origin); err != nil {
		return Outcome{Repository: r.Name, Err: err}
	}
	return f.sync(ctx, b, r, document)
}

func repositoryOf(document drift.Document, repositories []Repository) (Repository, error) {
	if document.Repository == "" {
		switch {
		case document.Error != "":
			return Repository{}, errors.New(document.Error)
		case len(repositories) != 1:
			return Repository{}, errors.New("the report names no repository, and several are configured; give --repo OWNER/NAME")
		}
		return repositories[0], nil
	}
	for _, r := range repositories {
		if strings.EqualFold(r.Name, document.Repository) && (r.Account.Name == document.Forge || document.Forge == "") {
			return r, nil
		}
	}
	// The scan ran the repository's code, which could have written any name here.
	return Repository{}, fmt.Errorf("the report is about %q, which is not among the configured repositories; nothing was written to it", document.Repository)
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
	b.NamedBranch = r.Branch
	document.Origin.Branch = cmp.Or(document.Origin.Branch, r.Branch)
	if f.ScannedFrom != "" && strings.EqualFold(document.Origin.Repository, f.ScannedFrom) { // a mirror's commits need not be the forge's
		document.Origin.Commit = ""
	}
	policy := *cmp.Or(document.Policy, &drift.Policy{})
	document.Policy = &policy
	if len(policy.Labels) == 0 {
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
	outcome.Synced, err = b.Sync(drained, document)
	outcome.Err = errors.Join(outcome.Err, err)
	return outcome
}
