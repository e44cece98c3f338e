package apply

import (
	"slices"
	"testing"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/render"
	"driftbot/internal/text/markdown"
)

func TestOnlyAnApplyThatIsKnownToBeSettledLetsTheNextBegin(t *testing.T) {
	minute := func(n int) time.Time { return time.Date(2026, 5, 18, 9, n, 0, 0, time.UTC) }
	comment := func(began, ended int, text markdown.Text) forge.Comment {
		body := page.Keyed(text, Key(nil))
		return forge.Comment{ID: int64(began), Author: "alice", CreatedAt: minute(began), UpdatedAt: minute(ended), Body: body}
	}
	type comments = []forge.Comment
	unknown := comment(1, 5, "It **failed**, in words that nobody has listed.")
	for name, c := range map[string]struct {
		records, acks comments
		begun         int64
		mayBegin      bool
	}{
		"none":                        {mayBegin: true},
		"a success":                   {records: comments{comment(1, 2, render.Succeeded)}, mayBegin: true},
		"a failure that saved":        {records: comments{comment(1, 2, markdown.Inline(render.StateSaved))}, mayBegin: true},
		"a refusal":                   {records: comments{comment(1, 1, render.NotStarted)}, mayBegin: true},
		"any other end":               {records: comments{unknown}},
		"and an ack after it":         {records: comments{unknown}, acks: comments{comment(6, 6, "")}, mayBegin: true},
		"and an ack during it":        {records: comments{unknown}, acks: comments{comment(3, 3, "")}},
		"and a refusal after it":      {records: comments{unknown, comment(6, 6, render.NotStarted)}},
		"and a success after it":      {records: comments{unknown, comment(6, 7, render.Succeeded)}, mayBegin: true},
		"a success only in words":     {records: comments{comment(1, 2, render.Succeeded)}, begun: 1},
		"and an ack after that":       {records: comments{comment(1, 2, "")}, begun: 1, acks: comments{comment(6, 6, "")}, mayBegin: true},
		"one whose comment is gone":   {begun: 1, acks: comments{comment(6, 6, "")}},
		"a dead one":                  {records: comments{comment(1, 1, Due("", minute(2)))}},
		"a live one, whoever acks it": {records: comments{comment(1, 1, Due("", minute(11)))}, acks: comments{comment(6, 6, "")}},
	} {
		r := record.Record{Begun: c.begun}
		for _, ack := range c.acks {
			r.Acks = append(r.Acks, record.Ack{Comment: ack.ID})
		}
		if why := WhyUnsettled(c.records, slices.Concat(c.records, c.acks), r, minute(10)); (why == "") != c.mayBegin {
			t.Errorf("%s: got %q", name, why)
		}
	}
}
