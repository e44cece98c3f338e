package fleet

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/bot/fleet/workingcopy"
	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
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
	document.Origin.UncommittedLayout = note(files.Layout())
	document.Origin.Uncommitted = map[string][]string{}
	for _, report := range document.Reports {
		if found := note(files.Affecting(s.placesOf(report, project, options.Env), folders)); len(found) > 0 {
			document.Origin.Uncommitted[report.Target] = found
		}
	}
	return document, nil
}

// failWithoutLFS withdraws what a scan made of pointers, which it took for the files themselves.
func (s Scanner) failWithoutLFS(ctx context.Context, reports []drift.Report, project *scan.Project, env []string) {
	pointers := git.Repository{Dir: project.Root, Env: env}.Unfetched(ctx)
	for at, report := range reports {
		if len(pointers) == 0 || report.Skipped {
			continue
		}
		if read := workingcopy.MayRead(project.Root, pointers, s.placesOf(report, project, env)); len(read) > 0 {
			reports[at] = drift.Report{Target: report.Target, Engine: report.Engine, Commit: report.Commit, Context: report.Context}
			reports[at].Fail("its code may read " + read[0] + ", which Git LFS has not fetched; run `git lfs pull`, or where driftbot clones, `git lfs install`")
		}
	}
}

func (s Scanner) placesOf(report drift.Report, project *scan.Project, env []string) workingcopy.Target {
	places := workingcopy.Target{
		Folders:  report.AllFolders(),
		Reads:    project.Reader(report.Target, env),
		IsStack:  s.Engines.Of(report.Engine).TakesWorkspaces,
		Settings: paths.Relative(project.ConfigFile, project.Root),
	}
	if at := slices.IndexFunc(project.Targets, func(target engine.Target) bool { return target.Name == report.Target }); at >= 0 {
		places.Evidence = evidenceOf(project.Targets[at].Config.Puppet, report.Path)
	}
	return places
}

// evidenceOf lists where a target keeps what its nodes have said, which a pipeline often downloads.
func evidenceOf(puppet config.Puppet, folder string) []string {
	places := with(nil, puppet.Reports.Path)
	if puppet.Baseline != (config.PuppetBaseline{}) {
		places = with(places, puppet.Baseline.Catalogs, cmp.Or(puppet.Facts, "facts"))
	}
	return pie.Map(places, func(place string) string { return path.Join(folder, place) })
}
