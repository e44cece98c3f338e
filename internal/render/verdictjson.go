package render

import (
	"io"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/stakes"
	"driftbot/internal/issue/verdict"
	"driftbot/internal/text/prose"
)

// This file is the JSON of `driftbot check`, which scripts read: add fields, and never rename or remove one.

type jsonVerdicts struct {
	Version int           `json:"version"`
	Passes  bool          `json:"passes"`
	Targets []jsonVerdict `json:"targets"`
}

type jsonVerdict struct {
	Target     string          `json:"target"`
	Passes     bool            `json:"passes"`
	Issue      int             `json:"issue,omitempty"`
	Status     drift.Status    `json:"status"`
	Error      string          `json:"error,omitempty"`
	Problems   []prose.Text    `json:"problems,omitempty"`
	Warnings   []prose.Text    `json:"warnings,omitempty"`
	Change     []drift.Item    `json:"change"`
	Drift      []jsonStake     `json:"drift"`
	Catalog    *drift.Catalog  `json:"catalog,omitempty"`
	Nodes      []drift.Nodes   `json:"nodes,omitempty"`
	Refreshes  []drift.Refresh `json:"refreshes,omitempty"`
	NotChecked []drift.Gap     `json:"not_checked,omitempty"`
}

type jsonStake struct {
	drift.Item
	Standing string    `json:"standing"`
	By       string    `json:"held_by,omitempty"`
	Until    time.Time `json:"held_until,omitzero"`
	Reason   string    `json:"reason,omitempty"`
}

// VerdictsJSON writes them as one document.
func VerdictsJSON(out io.Writer, verdicts []verdict.Verdict) error {
	document := jsonVerdicts{Version: 1, Passes: true, Targets: []jsonVerdict{}}
	for _, v := range verdicts {
		r := v.Report
		target := jsonVerdict{
			Target: r.Target, Passes: v.Passes(), Issue: v.Issue, Status: r.Status, Error: r.Error, Problems: v.Problems,
			Warnings: append(append([]prose.Text{}, v.Remarks...), r.Warnings...), Change: append([]drift.Item{}, v.Own...), Drift: []jsonStake{},
			Catalog: r.Catalog, Nodes: r.Nodes, Refreshes: r.Refreshes, NotChecked: r.NotChecked,
		}
		for _, stake := range v.Drift {
			target.Drift = append(target.Drift, stakeAsJSON(stake))
		}
		document.Passes = document.Passes && target.Passes
		document.Targets = append(document.Targets, target)
	}
	return JSON(out, document)
}

func stakeAsJSON(stake stakes.Stake) jsonStake {
	switch hold := stake.Hold; {
	case hold != nil:
		return jsonStake{Item: stake.Item, Standing: string(heldAs(hold.Until)), By: hold.By, Until: hold.Until, Reason: hold.Reason}
	case stake.Ignored != nil:
		return jsonStake{Item: stake.Item, Standing: "ignored", Reason: stake.Ignored.Reason}
	case stake.IsReviewed:
		return jsonStake{Item: stake.Item, Standing: "reviewed"}
	}
	return jsonStake{Item: stake.Item, Standing: "unreviewed"}
}
