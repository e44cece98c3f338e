package triage

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/record"
)

// DashboardID is the identity of a repository's dashboard.
var DashboardID = record.Identity{Kind: record.Dashboard, Key: "repository"}

// Limits on what the dashboard remembers. It keeps the first by name, so that every shard keeps the same ones.
const (
	MostSidelights = 100
	mostPerList    = 5
)

// Board is the dashboard's content. It holds dates and never ages, so that time alone changes nothing.
type Board struct {
	// Drift is ordered by risk, then by age.
	Drift, Failing []Row
	// Dismissed is drift whose issue a person closed.
	Dismissed []Row `json:",omitempty"`
	Held      []HeldRow
}

// Row is an open issue.
type Row struct {
	Targets  []string
	Number   int
	Risk     drift.Risk
	Findings int
	Since    time.Time
	// Unhealthy means that the drift is gone, and a health check keeps the issue open.
	Unhealthy bool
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
}

// Dashboard decides about the dashboard. Open issues come from the forge, and
// the rest from the dashboard's own memory, in which a run replaces only its
// share. So a sharded or filtered run leaves the whole picture right.
func (d Desk) Dashboard(in Dashboard) []Action {
	current, exists := Current(in.Own)
	duplicates := d.closeDuplicates(in.Own, current)
	switch {
	// A person who closes the dashboard does not want it, and a run that could not read the configuration cannot tell.
	case current.Newer, exists && !current.Open && current.Record.Closed == nil, in.Document.Error != "", d.Policy.NoDashboard && !current.Open:
		return duplicates
	case d.Policy.NoDashboard: // left open, it would go on showing an old picture
		current.Record.Closed, current.Record.Digest = &record.Closure{Outcome: record.Dismissed, At: d.Now}, ""
		return append([]Action{{Verb: Close, Number: current.Number, Record: current.Record}}, duplicates...)
	}
	board, next := boardOf(in.Others), current.Record
	next.Identity, next.Closed, next.Sidelights = DashboardID, nil, sidelights(current.Record.Sidelights, in.Document)
	if scope := in.Document.Scope; scope != nil && len(scope.Filters) == 0 && scope.Shard.Index == 0 && !scope.OnRequest {
		next.Report.Warnings = in.Document.Warnings[:min(len(in.Document.Warnings), 20)]
	}
	content, _ := json.Marshal(struct { // plain data
		Board
		Sidelights map[string]record.Sidelight `json:",omitempty"`
		Warnings   []string                    `json:",omitempty"`
	}{board, next.Sidelights, next.Report.Warnings})
	next.Digest = drift.Hash(string(content))

	action := Action{Verb: Update, Number: current.Number, Record: next, Board: &board}
	switch {
	case !exists && len(board.Drift)+len(board.Failing)+len(board.Dismissed)+len(board.Held)+len(next.Sidelights)+len(next.Report.Warnings) == 0,
		next.Digest == current.Record.Digest:
		return duplicates
	case !exists:
		action.Verb = Open
	case !current.Open:
		action.Verb = Reopen
	}
	action.relabel([]string{DashboardLabel})
	return append([]Action{action}, duplicates...)
}

func boardOf(issues []Issue) Board {
	var board Board
	for _, issue := range slices.SortedFunc(slices.Values(issues), func(a, b Issue) int { return cmp.Compare(a.Number, b.Number) }) {
		r := issue.Record
		row := Row{Targets: []string{r.Key}, Number: issue.Number, Risk: r.Risk(), Findings: r.Total(), Since: r.FirstSeen, Unhealthy: r.Clean != nil}
		if r.Kind == record.Failures {
			row.Targets = r.Members
		}
		// Closing an issue by hand silences it, and does not end what it is about.
		dismissed := !issue.Open && (r.Closed == nil || r.Closed.Outcome == record.Dismissed)
		if issue.Open && row.Findings > 0 && (r.Clean == nil || r.Failure == nil) {
			board.Drift = append(board.Drift, row)
		} else if dismissed && row.Findings > 0 && r.Clean == nil {
			board.Dismissed = append(board.Dismissed, row)
		}
		if (issue.Open || dismissed) && r.Failure != nil {
			board.Failing = append(board.Failing, Row{Targets: row.Targets, Number: row.Number, Since: r.Failure.Since})
		}
		if issue.Open || r.Closed != nil && r.Closed.Outcome == record.Accepted {
			board.Held = append(board.Held, HeldRows(r, issue.Number)...)
		}
	}
	slices.SortStableFunc(board.Drift, func(a, b Row) int { return cmp.Or(b.Risk.Rank()-a.Risk.Rank(), a.Since.Compare(b.Since)) })
	return board
}

// HeldRows lists a record's holds, with the items of one command together.
func HeldRows(r record.Record, number int) []HeldRow {
	var rows []HeldRow
	if snooze := r.Snooze; snooze != nil {
		rows = append(rows, HeldRow{Target: r.Key, Number: number, Until: snooze.Until, By: snooze.By, Reason: snooze.Reason})
	}
	for _, hold := range r.Held() {
		at := slices.IndexFunc(rows, func(row HeldRow) bool {
			return row.Addresses != nil && row.By == hold.By && row.Reason == hold.Reason && row.Until.Equal(hold.Until)
		})
		if at < 0 {
			at, rows = len(rows), append(rows, HeldRow{Target: r.Key, Number: number, Until: hold.Until, By: hold.By, Reason: hold.Reason})
		}
		rows[at].Addresses = append(rows[at].Addresses, hold.Address)
	}
	return rows
}

func sidelights(known map[string]record.Sidelight, document drift.Document) map[string]record.Sidelight {
	all := map[string]record.Sidelight{}
	removed := document.Scope.Removed()
	for target, light := range known {
		if !removed(target, light.Path) {
			all[target] = light
		}
	}
	for _, report := range document.Reports {
		light, worthShowing := sidelightOf(report)
		switch {
		case report.Skipped:
			light = all[report.Target]
			light.Path, light.Skipped = report.Path, true
			all[report.Target] = light
		case report.Status == drift.Failed: // what was known still stands
		case worthShowing:
			all[report.Target] = light
		default:
			delete(all, report.Target)
		}
	}
	names := slices.Sorted(maps.Keys(all))
	for _, name := range names[min(len(names), MostSidelights):] {
		delete(all, name)
	}
	return all
}

func sidelightOf(report drift.Report) (record.Sidelight, bool) {
	light := record.Sidelight{Path: report.Path}
	var observed, warnings []string
	for _, item := range report.Observed {
		if !item.OpensIssue {
			observed = append(observed, item.Address)
		}
	}
	for _, health := range report.Health {
		if !health.Passed {
			warnings = append(warnings, "The health check "+prose.Quote(health.Name)+" fails.")
		}
	}
	light.Observed = first(observed, &light.More)
	light.NotChecked = first(report.NotChecked, &light.More)
	light.Ignored = first(report.Ignored, &light.More)
	light.Warnings = first(append(warnings, report.Warnings...), &light.More)
	return light, len(light.Observed)+len(light.NotChecked)+len(light.Ignored)+len(light.Warnings) > 0
}

func first[T any](list []T, more *int) []T {
	*more += max(0, len(list)-mostPerList)
	return list[:min(len(list), mostPerList)]
}
