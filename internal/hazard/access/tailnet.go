package access

import (
	"maps"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/tailscale/hujson"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/network"
)

// This file reads Tailscale's policy file. A source is a principal, and a destination with its port is a resource.

// The actions that its sections become.
const (
	connects = "accept"
	signsIn  = "ssh"
	ownsTag  = "tagOwners"
	approves = "autoApprovers"
)

type tailnet struct {
	policy Policy
	groups map[string]any
	unread []string
}

func compareTailnets(before, after string) Difference {
	was, isReadBefore := readTailnet(before)
	willBe, isReadAfter := readTailnet(after)
	if !isReadBefore || !isReadAfter {
		return Difference{}
	}
	found := Compare(was.policy, willBe.policy)
	found.IsRead = true
	found.IsPartial = !slices.Equal(drift.SortedSet(was.unread), drift.SortedSet(willBe.unread))
	return found
}

func readTailnet(text string) (t tailnet, ok bool) {
	if text == "" {
		return t, true
	}
	standard, err := hujson.Standardize([]byte(text + "\n")) // a last comment needs its line's end
	if err != nil {
		return t, false
	}
	decoded, _ := diff.Document(string(standard))
	written, ok := decoded.(map[string]any)
	sections := t.inLowerCase(written)
	t.groups, _ = sections["groups"].(map[string]any)
	if sections["acls"] == nil && sections["grants"] == nil { // Tailscale then lets everything through
		t.allow(connects, []string{"*"}, []string{"*:*"})
	}
	t.eachRule(sections["acls"], t.readACL, "action", "src", "dst", "users", "ports", "proto")
	t.eachRule(sections["grants"], t.readGrant, "src", "dst", "ip")
	t.eachRule(sections["ssh"], t.readSSH, "action", "src", "dst", "users")
	t.readOwners(ownsTag, sections["tagowners"])
	t.eachRule(sections["autoapprovers"], t.readApprovers, "routes", "exitnode")
	for _, group := range slices.Sorted(maps.Keys(t.groups)) {
		t.allow(group, diff.Texts(t.groups[group]), nil)
	}
	// Its tests grant nothing.
	for _, known := range []string{"acls", "grants", "ssh", "tagowners", "autoapprovers", "groups", "tests", "sshtests"} {
		delete(sections, known)
	}
	t.unread = append(t.unread, exactly(sections))
	return t, ok
}

// inLowerCase is needed since Tailscale takes its own keys in any case.
func (t *tailnet) inLowerCase(fields map[string]any) map[string]any {
	lower := map[string]any{}
	for key, value := range fields {
		lower[strings.ToLower(key)] = value
	}
	if len(lower) < len(fields) {
		t.unread = append(t.unread, exactly(fields))
	}
	return lower
}

// eachRule counts all of a rule as unread if it has an unknown key, which may limit or extend the rest.
func (t *tailnet) eachRule(section any, read func(rule map[string]any), known ...string) {
	for _, written := range diff.Maps(section) {
		rule := t.inLowerCase(written)
		read(rule)
		if len(drift.Without(pie.Keys(rule), known)) > 0 {
			t.unread = append(t.unread, exactly(rule))
		}
	}
}

// allow names a group's members beside it, so that a new member gains what the group has.
func (t *tailnet) allow(action string, sources, destinations []string, conditions ...Condition) {
	if len(sources) == 0 {
		return
	}
	members := diff.TextsAt(t.groups, sources...)
	t.policy = append(t.policy, Statement{
		Principals: Names{Patterns: slices.Concat(sources, drift.Without(members, sources))},
		Actions:    Names{Patterns: []string{action}},
		Resources:  Names{Patterns: destinations},
		Conditions: conditions,
		rate:       rateTailnet,
	})
}

// limitedTo returns no condition for no value.
func limitedTo(key, value string) []Condition {
	if value == "" {
		return nil
	}
	return []Condition{{Operator: "StringEquals", Key: key, Values: []string{value}}}
}

func (t *tailnet) readACL(rule map[string]any) {
	var destinations []string
	for _, written := range diff.TextsAt(rule, "dst", "ports") {
		host, ports := cutPort(written)
		for port := range strings.SplitSeq(ports, ",") {
			destinations = append(destinations, host+":"+port)
		}
	}
	t.allow(connects, diff.TextsAt(rule, "src", "users"), destinations, limitedTo("proto", diff.Text(rule["proto"]))...)
}

func (t *tailnet) readGrant(rule map[string]any) {
	for _, service := range diff.Texts(rule["ip"]) {
		protocol, port := cutPort(service)
		destinations := pie.Map(diff.Texts(rule["dst"]), func(host string) string { return host + ":" + port })
		t.allow(connects, diff.Texts(rule["src"]), destinations, limitedTo("proto", protocol)...)
	}
}

func cutPort(text string) (rest, port string) {
	at := strings.LastIndex(text, ":")
	return text[:max(at, 0)], text[at+1:]
}

func (t *tailnet) readSSH(rule map[string]any) {
	var logins []string
	for _, user := range diff.Texts(rule["users"]) {
		logins = append(logins, pie.Map(diff.Texts(rule["dst"]), func(host string) string { return user + "@" + host })...)
	}
	check := strings.TrimPrefix(diff.Text(rule["action"]), "accept")
	t.allow(signsIn, diff.Texts(rule["src"]), logins, limitedTo("action", check)...)
}

func (t *tailnet) readApprovers(rule map[string]any) {
	t.readOwners(approves, rule["routes"])
	t.allow(approves, diff.Texts(rule["exitnode"]), []string{"exitNode"})
}

func (t *tailnet) readOwners(action string, section any) {
	owners, _ := section.(map[string]any)
	for _, thing := range slices.Sorted(maps.Keys(owners)) {
		t.allow(action, diff.Texts(owners[thing]), []string{thing})
	}
}

var wholeTailnet = []string{"*", "autogroup:member", "autogroup:members", "autogroup:tagged", "autogroup:shared", "autogroup:danger-all"}

func rateTailnet(s Statement) Kind {
	isForAll := slices.ContainsFunc(s.Principals.Patterns, func(source string) bool { return slices.Contains(wholeTailnet, source) })
	isOthers := func(to string) bool {
		return !strings.Contains(to, "autogroup:self") && !strings.HasPrefix(to, "autogroup:internet")
	}
	destinations := pie.Filter(s.Resources.Patterns, isOthers)
	isWide := func(destination string) bool {
		host, port := cutPort(destination)
		isWeb := port == "80" || port == "443"
		return port == "*" || network.ReadPeer(host).Reach() == network.World || isForAll && !isWeb
	}
	switch action := s.Actions.Patterns[0]; {
	case len(destinations) == 0:
	case action == signsIn && slices.ContainsFunc(destinations, func(login string) bool { return strings.HasPrefix(login, "root@") }):
		return Administrator
	case action == connects && slices.ContainsFunc(destinations, isWide), action != connects && isForAll:
		return Wildcard
	}
	return 0
}
