package record_test

import (
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

func TestOnlyBoxesAboutWhatIsAppliedAreNeeded(t *testing.T) {
	open := drift.Item{
		Address: "aws_security_group.web", Action: drift.Update, OpensIssue: true,
		Notes: []drift.Note{{Rule: "open", When: drift.Now, Checklist: "SSH is closed again"}},
	}
	logs := drift.Item{Address: "aws_cloudwatch_log_group.app", Action: drift.Update}
	r := record.Record{Identity: record.Identity{Kind: record.Target}, Report: drift.Report{Items: []drift.Item{open, logs}}}
	needed := r.Unreviewed(func(record.Criterion) bool { return false })
	if len(needed) != 1 || needed[0].Rows[0].Address() != logs.Address {
		t.Errorf("an apply needs %+v, want only the box of %s", needed, logs.Address)
	}
}
