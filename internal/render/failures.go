package render

import (
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// sharedFailure writes the issue for many targets that fail for one reason.
func (d *draft) sharedFailure() {
	r := d.record
	d.closure()
	if r.Closed != nil && r.Closed.Outcome == record.Resolved {
		d.Alert("TIP", "**Resolved** on "+markdown.Day(r.Closed.At)+": none of these targets fails this way any more.")
	}
	d.flapping()
	if r.Failure != nil {
		d.Alert("CAUTION", "**driftbot cannot scan "+markdown.Inline(prose.Count(len(r.Members), "target"))+
			"** since "+markdown.Day(r.Failure.Since)+", so drift in them would go unnoticed. They all fail in this way:")
		d.Paragraph(markdown.Wrapped(r.Failure.Error))
	}
	shown := pie.Top(r.Members, d.room.Entries)
	d.Paragraph("### Targets")
	d.Bullets(pie.Map(shown, prose.Name), len(r.Members)-len(shown))
	if r.Previous > 0 {
		d.Paragraph("This happened before, in " + markdown.Reference(r.Previous) + ".")
	}
	d.Paragraph("<sub>Comment `/driftbot rescan` once the cause is fixed. This issue closes itself when they all scan again.</sub>")
}
