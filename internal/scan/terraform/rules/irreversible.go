package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// irreversibleRules are about what cannot be undone, or what the cloud will refuse.
var irreversibleRules = table{
	picking(rule{
		Name: "major-upgrade", Risk: drift.High, When: "a database goes to a new major version, or a Kubernetes cluster to a new minor one",
		Label:     "one-way upgrade",
		Text:      "Applying starts a **major upgrade**{detail}, which interrupts it and **cannot be undone**.",
		Checklist: "The upgrade of {address} is rehearsed, and there is a backup", Implies: []string{"restarts-server"},
	}, isMajorUpgrade),
	picking(rule{
		Name: "downgrade", Risk: drift.High, When: "a database or cluster goes to an older version in place",
		Label:     "downgrade, will be refused",
		Text:      "Applying asks for an **older version**{detail}, which the cloud refuses, or does by replacing it. Put the running version in the code.",
		Checklist: "The code of {address} names the version that runs", Implies: []string{"restarts-server", "reverts-manual-change"},
	}, isDowngrade),
	picking(rule{
		Name: "shrinks-storage", Risk: drift.Medium, When: "a disk, a database's storage or a topic's partitions shrink in place",
		Label:     "cannot shrink",
		Text:      "Applying tries to **shrink its storage**{detail}, which the cloud refuses. Put the real size in the code.",
		Fails:     true,
		Checklist: "The code of {address} has its real size", Implies: []string{"reverts-manual-change"},
	}, func(s *Resource, leaf diff.Leaf) bool {
		return s.Is(drift.Update) && s.weakens(leaf, catalog.StorageSize)
	}),
	{
		Name: "locks-for-good", Risk: drift.High, When: "a retention lock is set that nobody can lift",
		Label:     "cannot be unlocked",
		Text:      "Applying **locks its data for good**{detail}. Nobody, not even the cloud's support, can shorten that or delete the data sooner.",
		Checklist: "The lock on {address} is meant to be permanent",
		Applies:   func(s *Resource) bool { return !s.Is(drift.Delete) && s.Changes(s.locks) },
		Detail:    func(s *Resource) prose.Text { return inBrackets(s.Paths(s.locks)) },
	},
	{
		Name: "releases-address", Risk: drift.High, When: "a static public address is deleted or replaced",
		Label:     "releases the address",
		Text:      "Applying **releases this address for good**{detail}, and every allow-list or DNS record that names it breaks.",
		Checklist: "Nothing outside the stack names the address of {address}", Implies: []string{"destroy", "downtime"},
		Applies: func(s *Resource) bool { return s.destroys() && s.holdsPublicAddress() }, Detail: publicAddress,
	},
	{
		Name: "releases-address", Risk: drift.High, When: "one was released outside",
		Label:     "a different address",
		Text:      "It was **released outside {tool}**{detail}. Applying gets a **different address**, so every allow-list or DNS record that names the old one stays broken.",
		Checklist: "Whatever named the old address of {address} gets the new one", Implies: []string{"recreate"},
		Applies: func(s *Resource) bool { return s.Recreates() && s.holdsPublicAddress() }, Detail: publicAddress,
	},
}

// versionDigits finds the numbers in "16.3", "POSTGRES_15", "OpenSearch_2.11" or "8.0.mysql_aurora.3.05.2".
var versionDigits = lazy.Regexp(`\d+`)

// versionsOf cuts both sides to one length, since "16" in the code stands for any 16.
func versionsOf(leaf diff.Leaf) (before, after []int) {
	read := func(value any) []int {
		parsed, err := version.NewVersion(strings.Join(versionDigits().FindAllString(diff.Text(value), -1), "."))
		if err != nil {
			return nil
		}
		return parsed.Segments()[:strings.Count(parsed.Original(), ".")+1]
	}
	before, after = read(leaf.Before), read(leaf.After)
	shared := min(len(before), len(after))
	return before[:shared], after[:shared]
}

func isMajorUpgrade(s *Resource, leaf diff.Leaf) bool {
	isCluster := s.means(leaf, catalog.ClusterVersion)
	if !s.Is(drift.Update) || !isCluster && !s.means(leaf, catalog.EngineVersion) {
		return false
	}
	major := 1
	engine := strings.ToLower(diff.Text(diff.Get(s.After, "engine")) + diff.Text(leaf.After) + s.Type)
	if isCluster || strings.Contains(engine, "mysql") || strings.Contains(engine, "mariadb") {
		major = 2
	}
	before, after := versionsOf(leaf)
	major = min(major, len(before))
	return slices.Compare(after[:major], before[:major]) > 0
}

func isDowngrade(s *Resource, leaf diff.Leaf) bool {
	if !s.Is(drift.Update) || !s.means(leaf, catalog.ClusterVersion) && !s.means(leaf, catalog.EngineVersion) {
		return false
	}
	before, after := versionsOf(leaf)
	movesEngine := strings.HasPrefix(diff.Text(leaf.Before), "Elasticsearch") && strings.HasPrefix(diff.Text(leaf.After), "OpenSearch")
	return slices.Compare(after, before) < 0 && !movesEngine
}

func (s *Resource) locks(leaf diff.Leaf) bool { return s.weakens(leaf, catalog.Lock) }

func (s *Resource) holdsPublicAddress() bool {
	return s.has(catalog.PublicAddress) && diff.Get(s.Real(), "address_type") != "INTERNAL"
}

func publicAddress(s *Resource) prose.Text {
	for _, attribute := range []string{"public_ip", "ip_address", "address"} {
		if address := s.Quote(diff.Text(diff.Get(s.Real(), attribute))); address != "" {
			return inBrackets(address)
		}
	}
	return ""
}
