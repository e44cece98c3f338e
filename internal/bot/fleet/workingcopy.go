package fleet

import (
	"cmp"
	"context"
	"path"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/bot/fleet/workingcopy"
	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/scan"
	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
)

// This file notes in a scan how the working copy differed from its commit.

// mostUncommitted is enough files to say why a scan does not count.
const mostUncommitted = 5

// scanFrom scans the project, and says in the document where its code came from.
func (s Scanner) scanFrom(ctx context.Context, origin drift.Origin, project *scan.Project, options scan.Options) (drift.Document, error) {
	var files workingcopy.Files
	var unknown error
	if origin.Commit != "" { // before any of the repository's code has run
		files, unknown = workingcopy.Read(ctx, git.Repository{Dir: project.Root, Env: options.Env})
	}
	document, err := project.Scan(ctx, options)
	document.Origin = origin
	s.failWithoutLFS(ctx, document.Reports, project, options.Env)
	for at, report := range document.Reports {
		document.Reports[at].OwnVariables = files.VariablesIn(report.Path)
	}
	if err != nil || !files.Any() && unknown == nil {
		return document, err
	}
	note := func(found []string) []string {
		if unknown != nil {
			return []string{"files that Git cannot list"}
		}
		return found[:min(len(found), mostUncommitted)]
	}
	if unknown != nil {
		options.Log.Warn("cannot tell what is uncommitted", "error", unknown)
	}
	folders := project.Folders()
	placesOf := s.places(project, options.Env)
	document.Origin.UncommittedLayout = note(files.Layout())
	document.Origin.Uncommitted = map[string][]string{}
	for _, report := range document.Reports {
		if found := note(files.Affecting(placesOf(report), folders)); len(found) > 0 {
			document.Origin.Uncommitted[report.Target] = found
		}
	}
	return document, nil
}

// failWithoutLFS withdraws what a scan made of pointers, which it took for the files themselves.
func (s Scanner) failWithoutLFS(ctx context.Context, reports []drift.Report, project *scan.Project, env []string) {
	pointers := git.Repository{Dir: project.Root, Env: env}.Unfetched(ctx)
	placesOf := s.places(project, env)
	for at, report := range reports {
		if len(pointers) == 0 || report.Skipped {
			continue
		}
		if read := workingcopy.MayRead(project.Root, pointers, placesOf(report)); len(read) > 0 {
			reports[at] = drift.Report{Target: report.Target, Engine: report.Engine, Commit: report.Commit, Context: report.Context}
			reports[at].Fail("its code may read " + read[0] + ", which Git LFS has not fetched; run `git lfs pull`, or where driftbot clones, `git lfs install`")
		}
	}
}

// places returns what says where a report's scan reads. It goes through the project's targets once.
func (s Scanner) places(project *scan.Project, env []string) func(drift.Report) workingcopy.Target {
	readerOf := project.Readers(env)
	puppetOf := map[string]config.Puppet{}
	for _, target := range project.Targets {
		puppetOf[target.Name] = target.Config.Puppet
	}
	return func(report drift.Report) workingcopy.Target {
		return workingcopy.Target{
			Folders:  report.AllFolders(),
			Reads:    readerOf(report.Target),
			IsStack:  s.Engines.Of(report.Engine).TakesWorkspaces,
			Evidence: evidenceOf(puppetOf[report.Target], report.Path),
			Settings: paths.Relative(project.ConfigFile, project.Root),
		}
	}
}

// evidenceOf lists where a target keeps what its nodes have said, which a pipeline often downloads.
func evidenceOf(puppet config.Puppet, folder string) []string {
	places := with(nil, puppet.Reports.Path)
	if puppet.Baseline != (config.PuppetBaseline{}) {
		places = with(places, puppet.Baseline.Catalogs, cmp.Or(puppet.Facts, "facts"))
	}
	return pie.Map(places, func(place string) string { return path.Join(folder, place) })
}
