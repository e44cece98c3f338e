package triage

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// DashboardID is the identity of a repository's dashboard.
var DashboardID = record.Identity{Kind: record.Dashboard, Key: "repository"}

// Limits on what the dashboard remembers. It keeps the first by name, so that every shard keeps the same ones.
const (
	MostRemarks = 100
	mostPerList = 5
)

// Board is the dashboard's content. It holds dates and never ages, so that time alone changes nothing.
type Board struct {
	// Drift is ordered by risk, then by age.
	Drift, Failing []Row
	// Dismissed is drift whose issue a person closed.
	Dismissed []Row
	Held      []HeldRow
}

// Row is an open issue.
type Row struct {
	Targets  []string
	Number   int
	Risk     drift.Risk
	Findings int
	// Worst has what it takes to name the worst findings, which are of the Engine.
	Worst  []drift.Item
	Engine drift.Engine
	Since  time.Time
	// Unhealthy means that the drift is gone, and a health check keeps the issue open.
	Unhealthy bool
	Flaps     bool
}

// HeldRow is a snooze or an ignore, of items or of a whole issue.
type HeldRow struct {
	Target    string
	Number    int
	Addresses []string
	Until     time.Time
	By        string
	Reason    string
}

// Dashboard is everything that the dashboard is made from.
type Dashboard struct {
	// Own are the dashboard's issues. Others holds the current issue of everything else, after this run's writes.
	Own, Others []Issue
	Document    drift.Document
	Refused     map[record.Work]prose.Text
}

// Dashboard decides about the dashboard. Open issues come from the forge, and
// the rest from the dashboard's own memory, in which a run replaces only its
// share. So a sharded or filtered run leaves the whole picture right.
func (d Decider) Dashboard(in Dashboard) []Action {
	current, exists := Current(in.Own)
	duplicates := d.closeDuplicates(in.Own, current)
	switch {
	case current.Newer, d.Policy.NoDashboard && !current.Open,
		current.State() == record.ClosedByPerson && current.Record.Closed == nil, // that person does not want it
		in.Document.Error != "": // the configuration, which could not be read, may turn it off
		return duplicates
	case d.Policy.NoDashboard: // left open, it would go on showing an old picture
		current.Record.Closed = &record.Closure{Outcome: record.Dismissed, At: d.Now}
		current.Record.Digest = ""
		return append([]Action{{Verb: Close, Number: current.Number, Record: current.Record}}, duplicates...)
	}
	board := boardOf(in.Others)
	next := d.Overview(current.Record, in.Document)
	next.Identity = DashboardID
	next.Closed = nil
	next.Refused = in.Refused
	if scope := in.Document.Scope; scope != nil && len(scope.Filters) == 0 && scope.Shard.Index == 0 && !scope.OnRequest {
		next.Report.Warnings = pie.Top(in.Document.Warnings, 20)
	}
	content, _ := json.Marshal(struct { // plain data
		Board
		Remarks  map[string]record.Remark
		Warnings []prose.Text
		Refused  map[record.Work]prose.Text `json:",omitempty"`
	}{board, next.Remarks, next.Report.Warnings, next.Refused})
	next.Digest = drift.Hash(string(content))

	action := Action{Verb: Update, Number: current.Number, Record: next, Board: &board}
	rows := len(board.Drift) + len(board.Failing) + len(board.Dismissed) + len(board.Held) + len(next.Remarks) + len(next.Report.Warnings) + len(next.Refused)
	was := current.Record.Sweep
	// Between sweeps, a status passes on the dashboard's word that there was one.
	isNeeded := d.Policy.PullStatus && !sameDay(next.Sweep.UnfilteredAt, was.UnfilteredAt)
	switch {
	case !isNeeded && (!exists && rows == 0 || next.Digest == current.Record.Digest && sameDay(next.Sweep.At, was.At)):
		return duplicates
	case !exists:
		action.Verb = Open
	case !current.Open:
		action.Verb = Reopen
	}
	action.relabel([]string{DashboardLabel})
	return append([]Action{action}, duplicates...)
}

// Overview returns a dashboard's record with what it keeps of a run.
func (d Decider) Overview(known record.Record, document drift.Document) record.Record {
	unfilteredAt := known.Sweep.UnfilteredAt
	if scope := document.Scope; scope != nil && len(scope.Filters) == 0 && scope.Under == "" && !scope.OnRequest && d.Policy.PullStatus {
		if at := d.sweepOf(document, record.Sweep{}).At; at.After(unfilteredAt) || unfilteredAt.After(d.Now) {
			unfilteredAt = at
		}
	}
	known.Sweep = d.sweepOf(document, known.Sweep)
	known.Sweep.UnfilteredAt = unfilteredAt
	known.Remarks = remarks(known.Remarks, document)
	return known
}

func boardOf(issues []Issue) Board {
	var board Board
	for _, issue := range slices.SortedFunc(slices.Values(issues), func(a, b Issue) int { return cmp.Compare(a.Number, b.Number) }) {
		r := issue.Record
		row := Row{Targets: []string{r.Key}, Number: issue.Number, Risk: r.Risk(), Since: r.FirstSeen, Flaps: r.Flaps.Any()}
		row.Findings = r.Total() - r.Incidental()
		row.Worst = pie.Map(drift.Worst(r.Active()), nameOnly)
		row.Engine = r.Report.Engine //nolint:forbidigo // it is only passed on
		row.Unhealthy = r.Clean != nil && !row.Flaps
		if r.Kind == record.Failures {
			row.Targets = r.Members
		}
		dismissed := issue.State() == record.ClosedByPerson
		if issue.Open && row.Findings > 0 && (r.Clean == nil || r.Failure == nil) {
			board.Drift = append(board.Drift, row)
		} else if dismissed && row.Findings > 0 && r.Clean == nil {
			board.Dismissed = append(board.Dismissed, row)
		}
		if (issue.Open || dismissed) && r.Failure != nil {
			board.Failing = append(board.Failing, Row{Targets: row.Targets, Number: row.Number, Since: r.Failure.Since, Flaps: row.Flaps})
		}
		if issue.Open || issue.State() == record.ClosedAsAccepted {
			board.Held = append(board.Held, HeldRows(r, issue.Number)...)
		}
	}
	slices.SortStableFunc(board.Drift, func(a, b Row) int { return cmp.Or(b.Risk.Rank()-a.Risk.Rank(), a.Since.Compare(b.Since)) })
	return board
}

// nameOnly drops what would rewrite the dashboard though it is not shown there.
func nameOnly(item drift.Item) drift.Item {
	return drift.Item{
		Address: item.Address, Action: item.Action, Cause: item.Cause, Risk: item.Risk, Notes: item.Notes, OpensIssue: item.OpensIssue,
		Object: drift.Object{Kind: item.Object.Kind, Name: item.Object.Name},
	}
}

// HeldRows lists a record's holds, with the items of one command together.
func HeldRows(r record.Record, number int) []HeldRow {
	var rows []HeldRow
	if snooze := r.Snooze; snooze != nil {
		rows = append(rows, HeldRow{Target: r.Key, Number: number, Until: snooze.Until, By: snooze.By, Reason: snooze.Reason})
	}
	for _, hold := range r.HoldsInForce() {
		at := slices.IndexFunc(rows, func(row HeldRow) bool {
			return row.Addresses != nil && row.By == hold.By && row.Reason == hold.Reason && row.Until.Equal(hold.Until)
		})
		if at < 0 {
			at = len(rows)
			rows = append(rows, HeldRow{Target: r.Key, Number: number, Until: hold.Until, By: hold.By, Reason: hold.Reason})
		}
		rows[at].Addresses = append(rows[at].Addresses, hold.Address)
	}
	return rows
}

func remarks(known map[string]record.Remark, document drift.Document) map[string]record.Remark {
	all := map[string]record.Remark{}
	removed := document.Scope.Removed()
	for target, remark := range known {
		if !removed(target, remark.Path) {
			all[target] = remark
		}
	}
	for _, report := range document.Reports {
		remark, worthShowing := remarkOn(report)
		switch {
		case report.Skipped:
			remark = all[report.Target]
			remark.Path = report.Path
			remark.Skipped = true
			all[report.Target] = remark
		case report.Status == drift.Failed: // what was known still stands
		case worthShowing:
			all[report.Target] = remark
		default:
			delete(all, report.Target)
		}
	}
	names := slices.Sorted(maps.Keys(all))
	for _, name := range names[min(len(names), MostRemarks):] {
		delete(all, name)
	}
	return all
}

func remarkOn(report drift.Report) (record.Remark, bool) {
	remark := record.Remark{Path: report.Path}
	warnings := pie.Map(report.FailingHealth(), func(health drift.Health) prose.Text {
		return "The health check " + prose.Quote(health.Name) + " fails."
	})
	remark.Counts = report.Counts
	remark.Observed = first(drift.Addresses(report.ForIssue().OnlyObserved()), &remark.More)
	remark.NotChecked = pie.Map(first(report.NotChecked, &remark.More), drift.Gap.Abridge)
	remark.Ignored = pie.Map(first(report.Ignored, &remark.More), func(entry drift.Ignored) drift.Ignored {
		entry.Attribution = nil // another call is no news
		return entry
	})
	if len(remark.Ignored) > 0 {
		remark.Reads = record.Record{}.Reading(drift.Without(slices.Concat(report.Folders, report.Reads), []string{report.Path})).Reads
	}
	remark.Warnings = first(append(warnings, report.Warnings...), &remark.More)
	return remark, len(remark.Observed)+len(remark.NotChecked)+len(remark.Ignored)+len(remark.Warnings) > 0
}

// first returns the start of a list, and adds the rest to a count.
func first[T any](list []T, more *int) []T {
	*more += max(0, len(list)-mostPerList)
	return list[:min(len(list), mostPerList)]
}
