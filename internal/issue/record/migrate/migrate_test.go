package migrate_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/record/migrate"
	"driftbot/internal/issue/triage"
)

var now = time.Date(2027, 1, 1, 9, 0, 0, 0, time.UTC)

func read(t *testing.T, marker string) record.Record {
	t.Helper()
	stored, err := record.Find("", marker)
	if err != nil {
		t.Fatal(err)
	}
	return migrate.Marker(stored)
}

// markerOf packs a state as every release has.
func markerOf(t *testing.T, state any) string {
	t.Helper()
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	if err := json.NewEncoder(writer).Encode(state); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return "<!-- driftbot:v1 target=net state=" + base64.StdEncoding.EncodeToString(packed.Bytes()) + " -->"
}

// firstRelease reads a marker that has no edition, lets a command write it again, and reads that.
func firstRelease(t *testing.T, old record.Record) record.Record {
	t.Helper()
	migrated := read(t, markerOf(t, old))
	rewritten := read(t, migrated.Marker())
	if diff := cmp.Diff(migrated, rewritten); diff != "" {
		t.Errorf("writing it before any scan has changed it:\n%s", diff)
	}
	return rewritten
}

func change(address string) drift.Item {
	return drift.Item{Address: address, Action: drift.Update, Risk: drift.Low, Changes: []drift.Change{{Path: "size", After: "2"}}}
}

func decide(issue triage.Issue, report drift.Report) []triage.Action {
	issue.Number = 1
	return triage.Decider{Now: now}.Target(triage.Target{Name: "net", Report: &report, Issues: []triage.Issue{issue}})
}

func TestAnOldSnoozeCoversOnlyWhatTheIssueShowed(t *testing.T) {
	item := change("a")
	item.Hosts = []string{"web1"}
	snooze := record.Hold{Address: "a", ID: item.ID(), Risk: drift.Low, Until: now}
	r := firstRelease(t, record.Record{Report: drift.Report{Items: []drift.Item{item}}, Holds: []record.Hold{snooze}})
	if !r.IsHeld(item) {
		t.Error("the snooze is lost")
	}
	if r.IsHeld(item.OnHosts([]string{"web2"})) {
		t.Error("the snooze covers another host")
	}
}

func TestAnOldFailureLearnsItsReasonAndStaysClosed(t *testing.T) {
	r := firstRelease(t, record.Record{Failure: &record.Failure{Status: drift.Failed, Error: "expired", Reason: "a9381f61f82a"}})
	report := drift.Report{Target: "net", Status: drift.Failed, Error: "the token has expired"}
	actions := decide(triage.Issue{Record: r}, report)
	if len(actions) != 1 || actions[0].Verb != triage.Update || actions[0].Event != nil {
		t.Fatalf("got %+v, want one quiet update", actions)
	}
	report.Error = "no such bucket"
	actions = decide(triage.Issue{Record: actions[0].Record}, report)
	if len(actions) != 1 || actions[0].Verb != triage.Reopen {
		t.Errorf("another failure gives %+v, want it reopened", actions)
	}
}

func TestAnOldIssueHasNoBranchUntilAScanNotesOne(t *testing.T) {
	r := firstRelease(t, record.Record{Report: drift.Report{Items: []drift.Item{change("a")}}})
	if !r.BranchUnknown {
		t.Error("it is taken to be about the default branch")
	}
	report := drift.Report{Target: "net", Status: drift.Drifted, Items: r.Report.Items, Context: drift.Context{Path: "net"}}
	if decide(triage.Issue{Open: true, Record: r}, report)[0].Record.BranchUnknown {
		t.Error("the branch is unknown after a scan")
	}
}

func TestAnOldIssueThatHoldsADeletionIsWrittenAnewOnce(t *testing.T) {
	doomed := drift.Item{Address: "db", Action: drift.Delete, Risk: drift.High}
	report := drift.Report{Target: "net", Status: drift.Drifted, Items: []drift.Item{doomed, change("a")}}
	old := triage.Preview(report)
	old.Holds = []record.Hold{record.Hold{By: "alice"}.For(doomed)}
	actions := decide(triage.Issue{Open: true, Record: firstRelease(t, old)}, report)
	if len(actions) != 1 || actions[0].Event != nil {
		t.Fatalf("got %+v, want one quiet update", actions)
	}
	if again := decide(triage.Issue{Open: true, Record: actions[0].Record.LaidOut(nil)}, report); len(again) > 0 {
		t.Errorf("the next scan would %s it", again[0].Verb)
	}
}

// overfull returns 1,600 findings, and the record that lists one, knows 1,500 by their IDs, and only counts the rest.
func overfull(out record.LeftOut) ([]drift.Item, record.Record) {
	var findings []drift.Item
	for i := range 1600 {
		findings = append(findings, change(fmt.Sprintf("r%04d", i)))
	}
	whole := record.Record{Report: drift.Report{Items: findings}, LeftOut: out}
	return findings, whole.Trim(record.Room{Rows: 1, PerRow: 1, ChangeBytes: 100})
}

func TestOldFindingsWithNoRoomAreSeenUntilOneChanges(t *testing.T) {
	findings, first := overfull(record.LeftOut{FingerprintsOnly: true})
	first.LeftOut.FingerprintsOnly = false
	first.LeftOut.Sum = 0

	type checksum struct {
		Count int    `json:"n"`
		Sum   uint64 `json:"s"`
	}
	checksums := make([]checksum, 128)
	for _, item := range findings[1501:] {
		seal, _ := strconv.ParseUint(item.Seal()[:10], 16, 64) // it is hex
		checksums[seal%128].Count++
		checksums[seal%128].Sum ^= seal >> 8
	}
	_, second := overfull(record.LeftOut{})
	out := second.LeftOut
	state := map[string]any{"edition": 1, "report": second.Report, "left_out": map[string]any{
		"counts": out.Counts, "known": out.Known, "unknown": out.Unknown, "risk": out.Risk, "digest": out.Digest, "rest": checksums,
	}}

	changed := slices.Clone(findings)
	changed[1599] = change("another")
	for release, r := range map[string]record.Record{
		"520a03e": firstRelease(t, first),
		"b86b373": read(t, read(t, markerOf(t, state)).Marker()),
	} {
		if !r.Compare(findings).SawAll() {
			t.Errorf("%s: the same findings would lose their tick", release)
		}
		if r.Compare(changed).Saw(changed[1599]) {
			t.Errorf("%s: another finding would get the tick", release)
		}
	}
}

func TestAnOldGapInsideAResourceHidesNoFinding(t *testing.T) {
	reports := []drift.Report{{NotChecked: []drift.Gap{
		{What: "a", Why: "A plan does not see the objects inside a Helm release, so edits to them go unnoticed."},
		{What: "a", Why: "Its provider failed."},
	}}}
	migrate.Reports(reports)
	gaps := reports[0].NotChecked
	if gaps[0].Hides(change("a"), "") || !gaps[1].Hides(change("a"), "") {
		t.Errorf("got %+v, want only the first to be inside", gaps)
	}
}

func TestOnlyAnOldReportIsTakenToHaveSearched(t *testing.T) {
	inNoCode := drift.Item{Address: "Secret shop/a", Within: drift.Unmanaged}
	for judgement, omits := range []bool{false, false, true} {
		reports := []drift.Report{{Context: drift.Context{Judgement: judgement}}}
		migrate.Reports(reports)
		if got := reports[0].OmitsSearch(inNoCode); got != omits {
			t.Errorf("judgement %d: got %v", judgement, got)
		}
	}
}
