package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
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
		Checklist: "The code of {address} has its real size", Implies: []string{"reverts-manual-change"},
	}, func(s *Resource, leaf diff.Leaf) bool { return s.Is(drift.Update) && storageSizes.lowered(s, leaf) }),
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

var (
	engineVersions = settingsOf(
		"aws_* .engine_version",
		"aws_elasticsearch_domain elasticsearch_version",
		"aws_msk_cluster kafka_version",
		"google_* .database_version .redis_version",
		"azurerm_*_server .version",
		"azurerm_* .redis_version .mongo_server_version",
	)
	// Kubernetes removes APIs in what it calls a minor version.
	clusterVersions = settingsOf(
		"aws_eks_* .version",
		"google_container_* .min_master_version .node_version .version",
		"azurerm_kubernetes_cluster* kubernetes_version orchestrator_version",
	)
	storageSizes = settingsOf(
		"aws_ebs_volume size",
		"aws_* .allocated_storage .storage_capacity root_block_device.volume_size ebs_storage_info.volume_size .number_of_broker_nodes",
		"google_compute_*disk .size",
		"google_* settings.disk_size file_shares.capacity_gb",
		"azurerm_* disk_size_gb storage_mb storage.size_gb .partition_count",
		"kubernetes_persistent_volume_claim requests.storage",
	)
	locks = settingsOf(
		"google_* retention_policy.is_locked .locked",
		"aws_backup_vault_lock_configuration changeable_for_days",
		"azurerm_storage_container_immutability_policy locked",
	)
	publicAddresses = hazard.ClassOf(`aws_(eip|lightsail_static_ip|globalaccelerator_accelerator)|google_compute_(global_)?address|azurerm_public_ip(_prefix)?`,
		`(digitalocean_reserved|hcloud_(floating|primary))_ip`)
)

// versionDigits finds the numbers in "16.3", "POSTGRES_15", "OpenSearch_2.11" or "8.0.mysql_aurora.3.05.2".
var versionDigits = regexp.MustCompile(`\d+`)

// versionsOf cuts both sides to one length, since "16" in the code stands for any 16.
func versionsOf(leaf diff.Leaf) (before, after []int) {
	read := func(value any) []int {
		parsed, err := version.NewVersion(strings.Join(versionDigits.FindAllString(diff.Text(value), -1), "."))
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
	isCluster := clusterVersions.has(s, leaf)
	if !s.Is(drift.Update) || !isCluster && !engineVersions.has(s, leaf) {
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
	if !s.Is(drift.Update) || !clusterVersions.has(s, leaf) && !engineVersions.has(s, leaf) {
		return false
	}
	before, after := versionsOf(leaf)
	movesEngine := strings.HasPrefix(diff.Text(leaf.Before), "Elasticsearch") && strings.HasPrefix(diff.Text(leaf.After), "OpenSearch")
	return slices.Compare(after, before) < 0 && !movesEngine
}

func (s *Resource) locks(leaf diff.Leaf) bool {
	return leaf.After == "COMPLIANCE" && leaf.Path.Has("default_retention") || locks.has(s, leaf) && isOn(leaf.After) && !isOn(leaf.Before)
}

func (s *Resource) holdsPublicAddress() bool {
	return s.In(publicAddresses) && diff.Get(s.Real(), "address_type") != "INTERNAL"
}

func publicAddress(s *Resource) prose.Text {
	for _, attribute := range []string{"public_ip", "ip_address", "address"} {
		if address := s.Quote(diff.Text(diff.Get(s.Real(), attribute))); address != "" {
			return inBrackets(address)
		}
	}
	return ""
}
