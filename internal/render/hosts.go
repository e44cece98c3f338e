package render

import (
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// This file writes what only the engines that configure hosts report.

func (d *draft) catalogs() {
	r := d.record
	// The list of catalogs names the nodes, unless only some of them differ.
	item, same := d.sameHosts()
	namedBelow := len(r.Report.Nodes) == 1 && len(r.Report.Nodes[0].Names)+r.Report.Nodes[0].More == item.HostCount()
	if same && !namedBelow {
		d.Say("Every change is on " + prose.QuoteSome(item.Hosts, 10, item.HostCount()) + ".")
	}
	if len(r.Report.Nodes) > 0 {
		d.section("Catalogs", len(r.Report.Nodes)+r.LeftOut.Entries[record.NodeList])
		d.Bullets(pie.Map(r.Report.Nodes, catalogRow), 0)
	}
	if more := r.LeftOut.Entries[record.NodeList]; more > 0 {
		d.Say(prose.Number(more) + " more groups of nodes are in the full report.")
	}
}

func catalogRow(nodes drift.Nodes) prose.Text {
	count := len(nodes.Names) + nodes.More
	names := prose.QuoteSome(nodes.Names, 2, count)
	if count > 2 {
		names = prose.Count(count, "node") + " (" + names + ")"
	}
	return names + ": " + prose.Text(catalogWords(nodes.Catalog))
}

func (d *draft) refreshes() {
	r := d.record
	var restarts, others []prose.Text
	item, same := d.sameHosts()
	for _, refresh := range r.Report.Refreshes {
		if same && len(refresh.Hosts)+refresh.MoreHosts == item.HostCount() {
			refresh.Hosts = nil
		}
		if refresh.Effect == drift.Restart {
			restarts = append(restarts, refreshWords(refresh, d.words))
		} else {
			others = append(others, refreshWords(refresh, d.words))
		}
	}
	if more := r.LeftOut.Entries[record.RestartList]; len(restarts) > 0 {
		d.section(d.words.RestartTitle, len(restarts)+more)
		d.Bullets(restarts, more)
	}
	if more := r.LeftOut.Entries[record.RefreshList]; len(others) > 0 {
		d.Folded(counted("Commands that fire and new services that start", len(others)+more), func() { d.Bullets(others, more) })
	}
}
