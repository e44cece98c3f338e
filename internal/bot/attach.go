package bot

import (
	"context"
	"errors"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/render"
)

// This file gives an issue that leaves something out the full report, in place of the bot's own earlier one.

// attach follows a write. was is the record before it. A failure costs only the file, so it stops nothing.
func (s *sync) attach(ctx context.Context, issue forge.Issue, was, written record.Record) {
	report := s.reports[written.Key]
	if !s.site.Attaches || written.LeftOut.Total() == 0 || report == nil || !report.HasFindings() {
		return
	}
	text := render.Text(drift.Document{Reports: []drift.Report{*report}}, s.Engines, false)
	file := forge.Attachment{Name: render.FullReportName, Content: []byte(text), Replaces: was.Attachment}
	if was.Attachment == 0 && was.LeftOut.Total() > 0 {
		// An earlier release kept no ID. It removed every older file of that name, so its own is the oldest.
		file.ReplacesOldest = written.Key + ": "
	}
	id, err := s.writer.Attach(ctx, issue.Number, file)
	if id != 0 {
		err = errors.Join(err, s.amend(ctx, issue.Number, "", func(r record.Record) record.Record {
			r.Attachment = id
			return r
		}))
	}
	if err != nil {
		s.Log.Warn("cannot attach the full report", "issue", issue.URL, "error", err)
	}
}
