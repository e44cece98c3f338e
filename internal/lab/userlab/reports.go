package userlab

import (
	"encoding/json"

	"driftbot/internal/drift"
	"driftbot/internal/lab/forgelab"
)

// This file makes reports by hand, so that a test of a decision needs no scan.

// Two items that were changed outside, and a critical one that the code replaces.
var (
	Web = Changed("aws_instance.web", "5", "2")
	API = Changed("aws_instance.api", "4", "1")
	DB  = drift.Item{
		Address: "aws_db_instance.main", Action: drift.Replace, Cause: drift.Code, Risk: drift.Critical,
		Notes: []drift.Note{{
			Rule: "data-loss", Risk: drift.Critical, Text: "Applying destroys it with its data.", Checklist: "{address} is backed up",
		}},
	}
)

// Changed is an item that was changed outside, with a box of its own.
func Changed(address, from, to string) drift.Item {
	return drift.Item{
		Address: address, Action: drift.Update, Cause: drift.Outside, Risk: drift.Medium,
		Changes: []drift.Change{{Path: "size", Before: from, After: to}},
		Notes: []drift.Note{{
			Rule: "reverts-manual-change", Risk: drift.Medium, Text: "Applying undoes it.", Checklist: "Reverting {address} is intended",
		}},
	}
}

// Scanned is a whole scan of a target, which is clean when it has no items.
func Scanned(target string, items ...drift.Item) drift.Report {
	report := drift.Report{Target: target, Engine: "tofu", Commit: "4f2a9c1000000000000000000000000000000000", Items: items}
	report.Path = target
	report.Folders = []string{target}
	report.Settle()
	return report
}

// Failing is a scan that failed.
func Failing(target, cause string) drift.Report {
	report := Scanned(target)
	report.Fail(cause)
	return report
}

// Save writes a document where sync can read it, and returns the path.
func (u *User) Save(document drift.Document) string {
	document.Version = drift.DocumentVersion
	document.Reports = append([]drift.Report{}, document.Reports...)
	u.Write(map[string]string{"report.json": string(forgelab.Try(json.Marshal(document)).Must(u.T))})
	return u.Path("report.json")
}

// Sync syncs reports that say nothing of other targets.
func (u *User) Sync(reports ...drift.Report) string {
	u.T.Helper()
	return u.Driftbot("sync", u.Save(drift.Document{Reports: reports}))
}
