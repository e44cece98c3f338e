package render

import (
	"cmp"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file writes the parts of a target's issue that follow its checklist.

const moreInExplain markdown.Text = "`/driftbot explain NAME` shows any other item in full."

// details has each row's address, and what its entry had to shorten, for the riskiest rows first.
func (d *draft) details(rows []drift.Group) {
	var blocks, addresses []markdown.Text
	detailed := d.detailed(rows)
	isShort := false
	for _, row := range rows {
		switch {
		case slices.ContainsFunc(detailed, func(other drift.Group) bool { return other.Key == row.Key }):
			blocks = append(blocks, d.addressLine(row)+"\n"+d.moreAbout(row))
		case row.Items[0].Object != drift.Object{} || len(rows) >= record.OneCauseFrom: // its entry may not have the address
			isShort = isShort || d.moreAbout(row) != ""
			addresses = append(addresses, "- "+d.addressLine(row))
		}
	}
	if len(addresses) > 0 {
		blocks = append([]markdown.Text{markdown.Join(addresses, "\n")}, blocks...)
	}
	if isShort {
		blocks = append(blocks, moreInExplain)
	}
	if hint := d.howToShowMore(); hint != "" {
		blocks = append(blocks, markdown.Inline(hint))
	}
	if len(blocks) > 0 {
		d.Folded("Addresses and values in full", func() {
			for _, block := range blocks {
				d.Paragraph(block)
			}
		})
	}
}

// detailed lists the first rows that have more to say, as many as there is room for.
func (d *draft) detailed(rows []drift.Group) []drift.Group {
	var detailed []drift.Group
	budget := 4 * d.room.ChangeBytes
	for _, row := range rows {
		size := len(d.moreAbout(row))
		budget -= size
		if budget < 0 && len(detailed) > 0 {
			break
		}
		if size > 0 {
			detailed = append(detailed, row)
		}
	}
	return detailed
}

// addressLine ties a row's address to its real name and its place.
func (d *draft) addressLine(row drift.Group) markdown.Text {
	item := row.Items[0]
	line := markdown.Inline(RowName(d.record, row))
	if len(row.Items) > 1 {
		return line
	}
	if object := objectWords(item); object != "" {
		line += ": " + markdown.Inline(object)
	}
	if item.Source.Setting != "" {
		line += " · set by " + markdown.Inline(prose.Name(item.Source.Setting))
	}
	if !asksWho(row) {
		line += historyLink(item, " · ", whoChangedIt)
	}
	return line
}

// moreAbout returns a row's changes and notes in full, or "" when its entry has them all.
func (d *draft) moreAbout(row drift.Group) markdown.Text {
	item := row.Items[0]
	if !d.varying.hosts {
		item.Hosts = nil
	}
	if item.Action == drift.Create && !d.words.KeepsState { // the owner and mode of every new file would bury the rest
		item.Changes = pie.Filter(item.Changes, func(c drift.Change) bool { return c.Diff != "" })
	}
	changes := byEntry(item.Changes)
	hasNotes := slices.ContainsFunc(item.Notes, func(n drift.Note) bool { return n.Snippet != "" || !n.Implied && n.Risk != drift.Low })
	hasMore := len(changes) > changesInRow || item.ChangeCount() > len(item.Changes) || item.Action == drift.Create && len(changes) > 0
	isCut := slices.ContainsFunc(changes, func(c drift.Change) bool { return c.Diff != "" || isShortened(c) })
	// Its entry may stand for other changes too, and so have no room for these, or leave some to another entry.
	isMerged := item.Source.Setting != "" && item.Cause == drift.Code || len(d.common.without(item).Changes) < len(item.Changes)
	if !hasNotes && !hasMore && !isCut && len(row.Items) == 1 && item.HostCount() <= 2 && !isMerged {
		return ""
	}
	more := ItemDetails(item, d.words)
	if len(row.Items) > 1 {
		more += "- " + markdown.Inline("instances: "+prose.Names(drift.Addresses(row.Items), 5)) + "\n"
	}
	return more
}

// howToShowMore says how to see the values that are hidden and not known to be secret, if there are any.
func (d *draft) howToShowMore() prose.Text {
	mayBeShown := func(c drift.Change) bool { return c.IsHidden() && !c.Sensitive }
	withheld := func(item drift.Item) bool {
		return item.Action != drift.Create && slices.ContainsFunc(byEntry(item.Changes), mayBeShown)
	}
	if d.record.Report.ShowsAll || !slices.ContainsFunc(d.record.Active(), withheld) {
		return ""
	}
	how := prose.Quote("--values all")
	if d.record.Report.Path != "" {
		how = prose.Quote(d.scanCommand() + " --values all")
	}
	return "Some values are hidden. Unless they are secret, " + how + " shows them to you, " +
		"and `safe_attributes` in `.driftbot.yaml` shows them here."
}

// ItemDetails lists an item's changes and notes.
func ItemDetails(item drift.Item, words wording.Engine) markdown.Text {
	var out markdown.Document
	bullet := func(text prose.Text) { out.Line("- " + markdown.Inline(text)) }
	block := func(language, text string) {
		if text != "" {
			out.Line("\n" + markdown.Fenced(language, text))
		}
	}
	for _, change := range byEntry(item.Changes) {
		if item.Action != drift.Create || change.After+change.Diff != "" { // all of a new resource is new
			bullet(fullChange(item, change))
		}
		block("diff", change.Diff)
	}
	if more := item.ChangeCount() - len(item.Changes); more > 0 {
		bullet("and " + prose.Number(more) + " more")
	}
	if len(item.Hosts) > 0 {
		bullet("on " + prose.QuoteSome(item.Hosts, 10, item.HostCount()))
	}
	for _, note := range item.Notes {
		if !note.Implied {
			bullet(note.Text)
			block(words.Language, note.Snippet)
			block("sh", note.Command)
		}
	}
	return out.Text()
}

// remarks writes what is known but asks for nothing.
func (d *draft) remarks() {
	r := d.record
	list := func(summary prose.Text, lines []prose.Text, more int) {
		if len(lines)+more > 0 {
			d.Folded(counted(summary, len(lines)+more), func() { d.Bullets(lines, more) })
		}
	}
	list(observedTitle, pie.Map(r.Report.Observed, observedWords), r.LeftOut.Entries[record.ObservedList])
	holds := r.HoldsInForce()
	held := pie.Map(pie.Top(holds, d.room.Entries), func(hold record.Hold) prose.Text {
		return heldWords(triage.HeldRow{Addresses: []string{hold.Address}, Until: hold.Until, By: hold.By, Reason: hold.Reason})
	})
	moreHeld := len(holds) - len(held) + r.LeftOut.Entries[record.IgnoredList]
	list("Snoozed and ignored", append(held, pie.Map(r.Report.Ignored, ignoredWords)...), moreHeld)
	list("Not checked", d.gapLines(), r.LeftOut.Entries[record.NotCheckedList])
}

// gapLines has a line for each gap, and gives each reason once.
func (d *draft) gapLines() []prose.Text {
	gaps := slices.Clone(d.record.Report.NotChecked)
	slices.SortStableFunc(gaps, func(a, b drift.Gap) int { return cmp.Compare(a.Why, b.Why) })
	var lines []prose.Text
	for at, gap := range gaps {
		line := prose.Name(gap.What)
		if len(gap.Hosts) > 0 {
			line += " on " + hostWords(gap.Hosts, len(gap.Hosts), d.words)
		}
		if at > 0 && gaps[at-1].Why == gap.Why {
			gap.Why = "Likewise."
		}
		lines = append(lines, line+": "+gap.Why)
	}
	return lines
}
