package triage

import (
	"cmp"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/when"
)

// This file keeps the day of the last sweep, by which a dead bot is told from a quiet one.

// sweepOf returns the run's figures, or the known ones when those say more.
func (d Decider) sweepOf(document drift.Document, known record.Sweep) record.Sweep {
	scope := document.Scope
	sweep := record.Sweep{Part: scope == nil || !scope.Whole()}
	for _, report := range document.Reports {
		if drift.IsInventory(report.Target) {
			continue
		}
		sweep.Targets++
		if at := cmp.Or(report.ScannedAt, d.Now); at.After(sweep.At) && !report.Skipped {
			sweep.At = at
		}
		if report.Status == drift.Clean {
			sweep.Clean++
		}
	}
	if sweep.At.After(d.Now) {
		sweep.At = d.Now
	}
	switch {
	case sweep.At.IsZero(), scope != nil && scope.OnRequest:
		return known
	case known.At.After(d.Now.Add(when.Day)): // a wrong clock must not freeze it
		return sweep
	case sweep.At.Before(known.At), sweep.Part && !known.Part && sameDay(sweep.At, known.At):
		return known
	}
	return sweep
}

func sameDay(a, b time.Time) bool { return a.Truncate(when.Day).Equal(b.Truncate(when.Day)) }

// Knowing returns the Decider with what the dashboard's issues say of earlier runs.
func (d Decider) Knowing(dashboards []Issue) Decider {
	dashboard, exists := Current(dashboards)
	sweep := dashboard.Record.Sweep
	if sweep.At.After(d.Now) { // a wrong clock, or an edited marker
		sweep.At = time.Time{}
	}
	d.LastSweep = sweep.At
	if !sweep.Part {
		d.LastWholeSweep = sweep.At
	}
	if d.Policy.NoDashboard || exists && !dashboard.Open { // with no dashboard to say, take it to be swept every week
		d.LastSweep = d.Now.Add(staleClean - 7*when.Day)
	}
	return d
}
