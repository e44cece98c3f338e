package drift

import "slices"

// This file shortens what an issue's marker has no room for, without changing what it is taken to be.

// Abridged stands in for what was cut from an item.
type Abridged struct {
	Hash      string `json:"hash"`
	Changes   int    `json:"changes,omitempty"`
	HostsHash string `json:"hosts_hash,omitempty"`
	Hosts     int    `json:"hosts,omitempty"`
}

// mostNames is how many of a list of hosts or causes an issue ever names.
const mostNames = 10

// Abridge returns the item with at most about this many bytes of changes, and the same fingerprint and group.
func (i Item) Abridge(budget int) Item {
	var kept []Change
	whole := len(i.Hosts) <= mostNames
	for _, c := range i.Changes {
		if len(c.Diff) > budget {
			c.Diff, whole = "", false
		}
		budget -= 20 + len(c.Path) + len(c.Before) + len(c.After) + len(c.Diff)
		if budget < 0 && len(kept) > 0 {
			whole = false
			break
		}
		kept = append(kept, c)
	}
	if !whole {
		hosts := slices.Clone(i.Hosts[:min(len(i.Hosts), mostNames)])
		i.Abridged = &Abridged{Hash: i.changeHash(), Changes: i.ChangeCount() - len(kept), HostsHash: i.HostsHash(), Hosts: i.HostCount() - len(hosts)}
		i.Changes, i.Hosts = kept, hosts
	}
	return i
}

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
	case i.Abridged != nil:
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
	kept := min(len(names), mostNames)
	return slices.Clone(names[:kept]), alreadyCut + len(names) - kept
}
