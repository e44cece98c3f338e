package render

import (
	"fmt"

	"driftbot/internal/prose"
	"driftbot/internal/record"
)

// sharedFailure writes the issue for many targets that fail for one reason.
func (d *draft) sharedFailure() {
	r := d.record
	if d.closure(); r.Closed != nil && r.Closed.Outcome == record.Resolved {
		d.alert("TIP", "**Resolved** on "+date(r.Closed.At)+": none of these targets fails this way any more.")
	}
	if r.Failure != nil {
		d.alert("CAUTION", "**driftbot cannot scan "+prose.Count(len(r.Members), "target")+"** since "+date(r.Failure.Since)+
			", so drift in them would go unnoticed. They all fail in this way:")
		d.paragraph(fenced("text", r.Failure.Error))
	}
	shown := r.Members[:min(len(r.Members), d.room.Entries)]
	d.paragraph("### Targets")
	d.bullets(mapTo(shown, func(name string) string { return prose.Quote(clipName(name)) }), len(r.Members)-len(shown))
	if r.Previous > 0 {
		d.paragraph(fmt.Sprintf("This happened before, in #%d.", r.Previous))
	}
	d.paragraph("<sub>Comment `/driftbot rescan` once the cause is fixed. This issue closes itself when they all scan again.</sub>")
}
