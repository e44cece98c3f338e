package fleet

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"driftbot/internal/chatops"
	"driftbot/internal/chatops/job"
	"driftbot/internal/drift"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/git"
)

// Scanner is the step of a run that has no credential, and runs the repositories' code.
type Scanner struct {
	Engines  engine.Set
	Commands chatops.Set
	Scan     scan.Options
}

// ScanFolder scans a working copy, or each repository in a folder that fetch made.
func (s Scanner) ScanFolder(ctx context.Context, dir string) ([]drift.Document, error) {
	manifest, fetched, err := ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	if fetched {
		return s.scanWorkspace(ctx, dir, manifest)
	}
	project, err := scan.Open(dir, s.Engines, s.Scan.Env)
	if err != nil {
		return nil, err
	}
	if err := scan.CheckSelection(dir, *project.Scope(s.Scan.Share)); err != nil {
		return nil, cmp.Or(project.Err(), err)
	}
	document, err := s.scanFrom(ctx, OriginOf(ctx, dir, s.Scan.Env), project, s.Scan)
	return []drift.Document{document}, err
}

// scanCheckout scans one checkout. A repository that cannot be scanned at all
// gives a document with an Error; only a cancelled scan gives an error.
func (s Scanner) scanCheckout(ctx context.Context, workspace string, c Checkout) (drift.Document, error) {
	document := drift.Document{
		Version: drift.DocumentVersion, Reports: []drift.Report{}, Forge: c.Forge, Repository: c.Repository, Origin: c.Origin, Error: c.Error,
	}
	if c.Error != "" {
		return document, nil
	}
	absolute, err := filepath.Abs(workspace)
	if err != nil {
		return document, err
	}
	options := s.Scan
	for _, rewrite := range c.Rewrites {
		options.Env = rewrite.apply(options.Env, absolute)
	}
	options.Only = c.Only
	options.Known = c.Known
	options.Share = options.Share.In(c.Repository)
	project, err := scan.Open(filepath.Join(workspace, c.Dir), s.Engines, options.Env)
	if err != nil {
		return unreadable(document, err, options), nil
	}
	document, err = s.scanFrom(ctx, c.Origin, project, options)
	if err != nil {
		return document, err
	}
	document.Forge = c.Forge
	document.Repository = c.Repository
	whole := job.Checkout{Root: project.Root, Env: options.Env, Reports: document.Reports, Adopt: adoptCommitted(project, options)}
	document.Jobs = s.prepare(ctx, c.Jobs, whole)
	return document, nil
}

// unreadable tells a repository's owners, who do not see the bot's log, that nothing of theirs is being scanned.
func unreadable(document drift.Document, err error, options scan.Options) drift.Document {
	document.Error = err.Error()
	if options.Share.Shard.Owns(drift.ConfigurationTarget) {
		document.Reports = append(document.Reports, drift.Report{
			Target: drift.ConfigurationTarget, Status: drift.Failed, Error: err.Error(),
			Context: drift.Context{ScannedAt: options.Now().UTC(), Tool: "driftbot", Reproduce: []string{"driftbot validate"}},
		})
		// This run cannot tell who may give commands, so it answers for no other issue.
		document.Scope = &drift.Scope{Share: drift.Share{Filters: []string{drift.ConfigurationTarget}, Shard: options.Share.Shard}}
	}
	return document
}

func (s Scanner) scanWorkspace(ctx context.Context, workspace string, m Manifest) ([]drift.Document, error) {
	if len(m.Checkouts) == 0 {
		return []drift.Document{{Version: drift.DocumentVersion, Reports: []drift.Report{}, Idle: true}}, nil
	}
	var documents []drift.Document
	for _, checkout := range inTurn(m.Checkouts, s.Scan.Deadline) {
		document, err := s.scanCheckout(ctx, workspace, checkout)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}

// inTurn starts the list at another place in each run that has a deadline, so that the same repositories are not always last.
func inTurn[T any](list []T, deadline time.Time) []T {
	if deadline.IsZero() || len(list) == 0 {
		return list
	}
	start := rand.N(len(list))
	return slices.Concat(list[start:], list[:start])
}

// prepare does the scan's part of each job that has one.
func (s Scanner) prepare(ctx context.Context, jobs []drift.Job, whole job.Checkout) []drift.Job {
	var prepared []drift.Job
	for _, waiting := range jobs {
		command := s.Commands.Find(waiting.Command)
		if command == nil || command.Describe().Job == nil || command.Describe().Job.Prepare == nil {
			continue
		}
		checkout := whole
		checkout.Reports = slices.DeleteFunc(slices.Clone(whole.Reports), func(r drift.Report) bool {
			return !slices.Contains(waiting.Targets, r.Target)
		})
		output, err := command.Describe().Job.Prepare(ctx, checkout, waiting)
		waiting.Output = output
		if err != nil {
			waiting.Error = scan.Scrub(err, whole.Root, s.Scan)
		}
		prepared = append(prepared, waiting)
	}
	return prepared
}

// adoptCommitted adopts only in files that are as the forge has them, since sync makes the edits in those.
func adoptCommitted(project *scan.Project, options scan.Options) func(context.Context, string, []string) (drift.Adoption, error) {
	return func(ctx context.Context, target string, addresses []string) (drift.Adoption, error) {
		adoption, err := project.Adopt(ctx, options, target, addresses)
		for _, file := range adoption.Files {
			if err == nil && !(git.Repository{Dir: project.Root, Env: options.Env}).IsCommitted(ctx, file.Path) {
				err = fmt.Errorf("%s is not committed as it was scanned, so no pull request can edit it; run `driftbot adopt --write`", file.Path)
			}
		}
		return adoption, err
	}
}
