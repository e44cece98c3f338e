package plan

import (
	"cmp"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/kube"
	"driftbot/internal/kube/findings"
	"driftbot/internal/kube/helm"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/prose"
)

// This file says how a plan would upgrade a Helm release, and judges what that does.

// upgradeOf is not possible for a release that the plan makes, replaces or gives up.
func (r *reader) upgradeOf(c *resourceChange) (upgrade helm.Upgrade, isPossible bool) {
	action, _ := actionOf(c)
	if c.Type != helmRelease || !slices.Contains([]drift.Action{drift.Update, drift.Move, drift.Import, ""}, action) {
		return upgrade, false
	}
	after := value(c.Change.After)
	upgrade = helm.Upgrade{IsPlanned: action == drift.Update, Values: givenValues(after), HasMarks: r.isMarked(c, "set")}
	upgrade.Unknowable = whyUnknowable(after, mask(c.Change.AfterUnknown))
	if diff.Get(after, "reset_values") == true {
		upgrade.Flags = append(upgrade.Flags, "--reset-values")
	}
	if diff.Get(after, "reuse_values") == true {
		upgrade.Flags = append(upgrade.Flags, "--reuse-values")
	}
	return upgrade, true
}

func whyUnknowable(release, unknown any) prose.Text {
	isUnknown := func(attribute string) bool { return diff.Marked(diff.Get(unknown, attribute)) }
	switch {
	case slices.ContainsFunc([]string{"values", "set", "set_list", "set_sensitive", "chart", "repository", "postrender"}, isUnknown):
		return "Some of its values are known only after applying."
	case diff.Get(release, "set_wo_revision") != nil:
		return "No plan has the values of its `set_wo`."
	case !diff.IsEmpty(diff.Get(release, "postrender")):
		return "A scan does not run its `postrender` program."
	case givenValues(release).IsIncomplete():
		return "driftbot cannot work out all its values, as with a comma in `set`."
	}
	return ""
}

// noteUpgrade tells a planned install or upgrade what stands in its way, and an upgrade what it does to the release's objects.
func (r *reader) noteUpgrade(s *rules.Resource, c *resourceChange) {
	if c.Type != helmRelease {
		return
	}
	switch cluster := r.clusterOf(c); {
	case s.Is(drift.Create) && cluster != nil:
		ref := releaseRef(s.After)
		s.WayOut = findings.WayOut(cluster.Taken[ref.ID()], r.shownRelease(ref), 0)
	case s.Is(drift.Update):
		deployed := 0
		if release := r.releaseOf(c, s.Before); release != nil {
			deployed = release.LastDeployed
			r.judgeObjects(s, r.contentsOf(c, release))
		}
		s.WayOut = findings.WayOut(diff.Text(diff.Get(s.Before, "status")), r.shownRelease(releaseRef(s.Before)), deployed)
	}
}

// shownRelease has a placeholder for a name that may not be shown.
func (r *reader) shownRelease(ref kube.ReleaseRef) kube.ReleaseRef {
	return kube.ReleaseRef{Name: cmp.Or(r.shownName(ref.Name), "NAME"), Namespace: cmp.Or(r.shownName(ref.Namespace), "NAMESPACE")}
}

// judgeObjects runs the rules on each object that the release's next upgrade touches.
func (r *reader) judgeObjects(s *rules.Resource, release findings.Release) {
	for _, subject := range release.Pending() {
		object := &rules.Resource{
			Subject: subject, InRelease: true, Account: r.account,
			Dependents: func() []string { return nil }, RefersToNew: func(...string) bool { return false },
		}
		object.HoldsSecrets = rules.HoldsSecrets(object.Type)
		s.Objects = append(s.Objects, r.out.Judge(object))
	}
	s.IsRendered = release.Next.IsRendered
	s.Covers = append(s.Covers, s.Objects.Covers()...)
	if len(s.Objects) > 0 {
		s.Item.Detail = prose.Join([]prose.Text{s.Item.Detail, "its upgrade " + s.Objects.Summary()}, "; ")
	}
}
