package apply_test

import (
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/resolve/apply"
	"driftbot/internal/text/prose"
)

func TestWhatAnUpgradeUndoesInsideAReleaseIsPartOfTheApply(t *testing.T) {
	release := drift.Item{Address: "helm_release.web", Action: drift.Update}
	edit := drift.Item{Address: "helm_release.web (Deployment shop/web)", Action: drift.Update, OpensIssue: true, Undone: true}
	plan := drift.Report{Items: []drift.Item{release}, Observed: []drift.Item{edit}}
	shown := record.Record{Report: drift.Report{Items: []drift.Item{release}}}
	if got := apply.Differences(shown, plan); len(got) != 1 {
		t.Errorf("an edit that came after the review gives %q, want one difference", got)
	}
	shown.Report.Items = append(shown.Report.Items, edit)
	if got := apply.HeldAndUndone(shown, plan); len(got) != 0 {
		t.Errorf("an edit that nobody set aside gives %q, want nothing", got)
	}
	shown.Holds = []record.Hold{record.Hold{}.For(edit)}
	if got := apply.HeldAndUndone(shown, plan); len(got) != 1 {
		t.Errorf("an ignored edit gives %q, want its address", got)
	}
	shown.Holds = append(shown.Holds, record.Hold{}.For(release))
	if got := apply.HeldAndUndone(shown, plan); len(got) != 0 {
		t.Errorf("with its release left out, got %q, want nothing", got)
	}
}

func TestAHiddenValueThatHasNoRowIsHeldAgainstThePlan(t *testing.T) {
	plan := func(last string) drift.Report {
		var report drift.Report
		for address, value := range map[string]string{"a.a": "1", "a.b": "1", "a.c": last} {
			report.Items = append(report.Items, drift.Item{Address: address, Action: drift.Create, HidesValues: true, Keyed: drift.NewKeyed("k", value)})
		}
		report.Settle()
		return report
	}
	shown := record.Record{Report: plan("1")}.Trim(record.Room{Rows: 1, PerRow: 1})
	if got := apply.Differences(shown, plan("1")); len(got)+len(apply.Unverified(shown, plan("1"))) != 0 {
		t.Errorf("the same plan gives %q, or is not verified", got)
	}
	if len(apply.Differences(shown, plan("2"))) == 0 {
		t.Error("another hidden value passed")
	}
	shown.LeftOut.Keyed = drift.NewKeyed("earlier", shown.LeftOut.Keyed.Hashes()...)
	if got := apply.Unverified(shown, plan("1")); len(got) != 2 {
		t.Errorf("under another key %q are unverified, want the two that have no row", got)
	}
}

func TestAnUpgradesObjectsAreHeldAgainstThoseThatTheIssueNames(t *testing.T) {
	rendered := func(digest string, risk drift.Risk) drift.Report {
		return drift.Report{Items: []drift.Item{{Address: "helm_release.web", Action: drift.Update, Digest: digest, Risk: risk}}}
	}
	unrendered := rendered("", drift.Low)
	unrendered.NotChecked = []drift.Gap{{What: drift.UpgradeOf("helm_release.web")}}
	for name, c := range map[string]struct {
		shown, plan drift.Report
		want        string
	}{
		"other objects":           {rendered("a", drift.Low), rendered("b", drift.Low), "different"},
		"only the bot has helm":   {rendered("a", drift.Low), unrendered, "`helm` is missing"},
		"only the apply has helm": {unrendered, rendered("a", drift.Low), ""},
		"and it finds a risk":     {unrendered, rendered("a", drift.Critical), "riskier"},
	} {
		got := string(prose.Join(apply.Differences(record.Record{Report: c.shown}, c.plan), "\n"))
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
