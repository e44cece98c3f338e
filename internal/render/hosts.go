package render

import (
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// This file writes what only the engines that configure hosts report.

// sameHosts returns a finding whose hosts are those of every change, if there is one.
func (d *draft) sameHosts() (drift.Item, bool) {
	changes := d.changes()
	if len(changes) == 0 || len(changes[0].Hosts) == 0 || d.varying.hosts {
		return drift.Item{}, false
	}
	return changes[0], true
}

// onHosts names the hosts that every change is on, as in " on `web1`", or is "".
func (d *draft) onHosts() prose.Text {
	item, areSame := d.sameHosts()
	if !areSame {
		return ""
	}
	return " on " + prose.QuoteSome(item.Hosts, 5, item.HostCount())
}

func (d *draft) catalogs() {
	r := d.record
	more := r.LeftOut.Entries[record.NodeList]
	if len(r.Report.Nodes) > 0 {
		d.Folded(counted("Catalogs", len(r.Report.Nodes)+more), func() { d.Bullets(pie.Map(r.Report.Nodes, catalogRow), more) })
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
