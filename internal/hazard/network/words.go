package network

import (
	"cmp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/prose"
)

// A Quoter lists those of the raw values that may be shown, and returns "" when none may.
type Quoter = func(values ...string) prose.Text

// Describe words the traffic that the first rules are about.
func (rules Rules) Describe(quote Quoter) prose.Text {
	const mostNamed = 2
	parts := pie.Map(pie.Top(rules, mostNamed), func(rule Rule) prose.Text { return rule.Describe(quote) })
	if len(rules) > mostNamed {
		parts = append(parts, prose.Count(len(rules)-mostNamed, "more rule"))
	}
	return prose.JoinAnd(slices.Compact(parts))
}

// Describe words the traffic that the rule is about, as in "port `22` (SSH) from `0.0.0.0/0`", or else "traffic from anywhere".
func (r Rule) Describe(quote Quoter) prose.Text {
	way := prose.Text(" from ")
	if r.Outbound {
		way = " out to "
	}
	text := cmp.Or(r.DescribePorts(quote), "traffic") + way + r.DescribePeers(quote)
	if name := quote(r.Name); name != "" {
		text += " in rule " + name
	}
	return text
}

// DescribePeers names the other end, widest first, or else says how far it extends.
func (r Rule) DescribePeers(quote Quoter) prose.Text {
	peers := slices.Clone(r.Peers)
	slices.SortStableFunc(peers, func(a, b Peer) int { return cmp.Compare(b.Reach(), a.Reach()) })
	names := pie.Map(peers, func(peer Peer) string { return peer.Text })
	if text := quote(names...); text != "" {
		return text
	}
	if len(peers) == 1 && peers[0].IsRange() {
		if first, last, isRange := strings.Cut(peers[0].Text, "-"); isRange && quote(first) != "" && quote(last) != "" {
			return quote(first) + " to " + quote(last)
		}
	}
	return [...]prose.Text{Private: "a private network", Outside: "an outside range", World: "anywhere"}[r.Reach()]
}

var wellKnown = map[int]prose.Text{
	21: "FTP", 22: "SSH", 23: "Telnet", 445: "SMB", 1433: "SQL Server", 1521: "Oracle", 2049: "NFS", 2375: "Docker", 2379: "etcd", 3306: "MySQL", 3389: "RDP",
	5432: "PostgreSQL", 5439: "Redshift", 5900: "VNC", 5985: "WinRM", 5986: "WinRM",
	6379: "Redis", 6443: "Kubernetes API", 9092: "Kafka", 9200: "Elasticsearch", 11211: "Memcached", 27017: "MongoDB",
}

// DescribePorts names the ports, and returns "" when they may not be shown.
func (r Rule) DescribePorts(quote Quoter) prose.Text {
	const mostNamed = 4
	if r.HasEveryPort() {
		return r.describeEveryPort(quote)
	}
	var ports []prose.Text
	isOnePort := true
	for _, service := range r.Services {
		if text := service.describe(quote); text != "" && !slices.Contains(ports, text) {
			ports = append(ports, text)
			isOnePort = len(ports) == 1 && service.From == service.To
		}
	}
	switch {
	case len(ports) == 0:
		return ""
	case isOnePort:
		return "port " + ports[0]
	case len(ports) > mostNamed:
		ports = append(ports[:mostNamed], prose.Number(len(ports)-mostNamed)+" more")
	}
	return "ports " + prose.JoinAnd(ports)
}

// describeEveryPort says nothing of a rule that is hidden, or that has no ports to set, as a database's list of addresses.
func (r Rule) describeEveryPort(quote Quoter) prose.Text {
	if r.portless || !slices.ContainsFunc(r.Peers, func(peer Peer) bool { return quote(peer.Text) != "" }) {
		return ""
	}
	return "every port"
}

func (s Service) describe(quote Quoter) prose.Text {
	ends := pie.Map(s.written, func(text string) prose.Text { return quote(text) })
	if len(ends) == 0 || slices.Contains(ends, "") {
		return ""
	}
	if name := wellKnown[s.From]; name != "" && s.From == s.To {
		return ends[0] + " (" + name + ")"
	}
	return prose.Join(ends, " to ")
}

// Describe names the route, as in "the default route (`0.0.0.0/0`)" or "the route to `10.1.0.0/16`".
func (r Route) Describe(quote Quoter) prose.Text {
	destination := quote(r.Destination)
	switch {
	case r.IsDefault() && destination != "":
		return "the default route (" + destination + ")"
	case r.IsDefault():
		return "the default route"
	case destination != "":
		return "the route to " + destination
	}
	return "a route"
}

// Describe names the route with its targets, as in "the route to `10.1.0.0/16` through `pcx-1`, in place of `tgw-1`".
func (r Rerouting) Describe(quote Quoter) prose.Text {
	route, earlier := r.To, quote(r.From.Target)
	if route.Destination == "" {
		route, earlier = r.From, ""
	}
	text := prose.Join([]prose.Text{route.Describe(quote), quote(route.Target)}, " through ")
	return prose.Join([]prose.Text{text, earlier}, ", in place of ")
}
