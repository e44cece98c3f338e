package drift

import (
	"cmp"
	"slices"
)

// This file shortens what an issue's marker has no room for, and keeps its fingerprint the same.

// Abridged stands in for what was cut from an item.
type Abridged struct {
	Hash      string `json:"hash"`
	Changes   int    `json:"changes,omitempty"`
	HostsHash string `json:"hosts_hash,omitempty"`
	Hosts     int    `json:"hosts,omitempty"`
	// Paths has the attributes, and the entries of lists, of which no change is left. It is nil when they are not known.
	Paths []string `json:"paths,omitzero"`
}

// MostNames is how many of a list of hosts or causes an issue ever names.
const MostNames = 10

// Abridge returns the item with at most about this many bytes of changes, and the same fingerprint and group.
func (i Item) Abridge(budget int) Item {
	var kept []Change
	whole := true
	for _, c := range i.Changes {
		if len(c.Diff) > budget {
			c.Diff = ""
			whole = false
		}
		budget -= 20 + len(c.Path) + len(c.Before) + len(c.After) + len(c.Diff) + len(c.Keyed)
		if len(kept) == 0 || kept[len(kept)-1].Entry != c.Entry { // a repeat is compressed away
			budget -= len(c.Entry.Text)
		}
		if budget < 0 && len(kept) > 0 {
			whole = false
			break
		}
		kept = append(kept, c)
	}
	if whole {
		return i
	}
	return i.cutTo(kept, i.Hosts)
}

// AbridgeNaming is Abridge that notes where the changes were that it cuts, so that a later plan can be held against them.
func (i Item) AbridgeNaming(budget int) Item {
	const mostPaths = 20
	short := i.Abridge(budget)
	if short.Abridged == i.Abridged || i.ChangeCount() > len(i.Changes) && i.Abridged.Paths == nil {
		return short
	}
	paths := []string{}
	if i.Abridged != nil {
		paths = append(paths, i.Abridged.Paths...)
	}
	for _, cut := range i.Changes[len(short.Changes):] {
		path := cmp.Or(cut.Entry.Path, cut.Path)
		isLeft := slices.ContainsFunc(short.Changes, func(c Change) bool { return c.Entry.Path != "" && c.Entry == cut.Entry })
		if !isLeft && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	if len(paths) <= mostPaths {
		short.Abridged.Paths = paths
	}
	return short
}

// AbridgeHosts returns the item with only the hosts that an issue names, and the same group.
func (i Item) AbridgeHosts() Item {
	if len(i.Hosts) <= MostNames {
		return i
	}
	return i.cutTo(i.Changes, slices.Clone(i.Hosts[:MostNames]))
}

// OnHosts returns the item as it is on these hosts.
func (i Item) OnHosts(hosts []string) Item {
	i.Hosts = hosts
	if i.Abridged != nil {
		i.Abridged = &Abridged{Hash: i.Abridged.Hash, Changes: i.Abridged.Changes}
	}
	return i
}

func (i Item) cutTo(changes []Change, hosts []string) Item {
	i.Abridged = &Abridged{
		Hash: i.changeHash(), Changes: i.ChangeCount() - len(changes),
		HostsHash: i.HostsHash(), Hosts: i.HostCount() - len(hosts),
	}
	i.Changes = changes
	i.Hosts = hosts
	return i
}

// NamesAllHosts reports whether none was cut from Hosts.
func (i Item) NamesAllHosts() bool { return i.HostCount() == len(i.Hosts) }

// ChangeCount counts the changes, those that were cut too.
func (i Item) ChangeCount() int {
	if i.Abridged == nil {
		return len(i.Changes)
	}
	return len(i.Changes) + i.Abridged.Changes
}

// HostCount counts the hosts, those that were cut too.
func (i Item) HostCount() int {
	if i.Abridged == nil {
		return len(i.Hosts)
	}
	return len(i.Hosts) + i.Abridged.Hosts
}

// HostsHash is equal for items on the same hosts.
func (i Item) HostsHash() string {
	switch {
	case !i.NamesAllHosts():
		return i.Abridged.HostsHash
	case len(i.Hosts) == 0:
		return ""
	}
	return Hash(i.Hosts...)
}

// Abridge returns the refresh with short lists.
func (r Refresh) Abridge() Refresh {
	r.Hosts, r.MoreHosts = firstNames(r.Hosts, r.MoreHosts)
	r.Because, r.MoreBecause = firstNames(r.Because, r.MoreBecause)
	return r
}

// Abridge returns the nodes with a short list of names.
func (n Nodes) Abridge() Nodes {
	n.Names, n.More = firstNames(n.Names, n.More)
	return n
}

func firstNames(names []string, alreadyCut int) ([]string, int) {
	kept := min(len(names), MostNames)
	return slices.Clone(names[:kept]), alreadyCut + len(names) - kept
}

// Abridge returns only what an issue shows of the gap.
func (g Gap) Abridge() Gap {
	if len(g.Hosts) > MostNames {
		g.Hosts = nil
	}
	return Gap{What: g.What, Why: g.Why, Hosts: g.Hosts}
}
