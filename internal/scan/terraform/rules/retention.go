package rules

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

// retentionRules are about data that goes, or can no longer be read, although nothing is deleted.
var retentionRules = slices.Concat(
	eitherSide(picking(rule{
		Name: "retention-shortened", Risk: drift.High, When: "logs, messages or backups are kept for less time",
		Label:     "deletes older data",
		Text:      "Applying **shortens how long it keeps data**{detail}, and what is older is deleted for good.",
		Checklist: "Nothing that {address} will no longer keep is needed", Implies: []string{"reverts-manual-change"},
	}, shortensRetention), aftermath{
		Label:     "keeps less",
		Text:      "It **keeps data for less time** since a change outside {tool}{detail}, and what is older does not come back.",
		Explained: "The data that {address} lost to its shorter retention is accounted for",
		Undone:    "{address} keeps its data long enough",
	}),
	expiry(drift.High, "a rule starts to expire objects, images or rows, or to do so sooner", "what it holds", expiries),
	expiry(drift.Medium, "a rule does so for old versions only", "old versions", versionExpiries),
	table{picking(rule{
		Name: "drops-part", Risk: drift.High, When: "a table loses a replica, an index, its stream or a column, or a backup plan loses a rule",
		Label:     "drops a part",
		Text:      "Applying **removes a part of it, with the data in that**{detail}.",
		Checklist: "Nothing needs the part that {address} loses",
	}, dropsPart)},
	eitherSide(picking(rule{
		Name: "key-disabled", Risk: drift.High, When: "an encryption key is disabled",
		Label:     "disables a key",
		Text:      "Applying **disables this key**{detail}, and whatever it encrypted cannot be read until it is enabled again.",
		Checklist: "Nothing that is in use is encrypted with {address}",
	}, keySwitches.turnedOff), aftermath{
		Label:     "key disabled",
		Text:      "It is a **key that was disabled** outside {tool}{detail}, so whatever it encrypted cannot be read.",
		Explained: "Disabling {address} is explained, and it is safe to enable again",
		Undone:    "{address} is enabled again, or nothing needs it",
	}),
)

func expiry(risk drift.Risk, when, what prose.Text, ages settings) table {
	expires := func(s *Resource) diff.Test {
		return func(leaf diff.Leaf) bool { return startsExpiry(s, leaf, ages) }
	}
	return eitherSide(rule{
		Name: "expires-data", Risk: risk, When: when,
		Label:     "expires data",
		Text:      "Applying **starts to delete " + what + "**{detail}, including all that is already old enough.",
		Checklist: "Nothing that the rule of {address} expires is still needed",
		Applies:   func(s *Resource) bool { return (s.Edits() || s.joinsExistingStore()) && s.Changes(expires(s)) },
		Detail:    func(s *Resource) prose.Text { return inBrackets(s.values(expires(s))) },
	}, aftermath{
		Label:     "expiring data",
		Text:      "It has a **rule that deletes " + what + "**{detail}, set outside {tool}.",
		Explained: "The data that {address} has expired is accounted for",
		Undone:    "The expiry rule of {address} is removed, or declared in code",
	})
}

var (
	retentions = settingsOf(
		"* retention_in_days retention_days retention_period backup_retention_period",
		"aws_* message_retention_seconds snapshot_retention_limit automated_snapshot_retention_period automatic_backup_retention_days recovery_period_in_days",
		"aws_* lifecycle.delete_after retain_rule.count min_retention_days default_retention.days magnetic_store_retention_period_in_days data_retention_in_hours",
		"aws_* memory_store_retention_period_in_hours retention_period_value",
		"google_* retention_duration message_retention_duration retained_backups transaction_log_retention_days max_retention_days version_retention_period retention_duration_seconds",
		"google_bigquery_* default_table_expiration_ms default_partition_expiration_ms time_partitioning.expiration_ms",
		"azurerm_* backup_retention_days soft_delete_retention_days message_retention delete_retention_policy.days container_delete_retention_policy.days",
		"azurerm_mssql_* weekly_retention monthly_retention yearly_retention",
		"azurerm_* retention_policy.days retention_daily.count retention_policy_in_days total_retention_in_days",
	)
	// keptForever settings keep everything while they are 0 or unset. For the others, 0 turns backups off.
	keptForever = settingsOf(
		"aws_cloudwatch_log_group retention_in_days",
		"aws_backup_plan lifecycle.delete_after",
		"aws_cloudwatch_event_archive retention_days",
		"google_bigquery_* default_table_expiration_ms default_partition_expiration_ms time_partitioning.expiration_ms",
	)
	expiries = settingsOf(
		"aws_s3_bucket* expiration.days expiration.date",
		"aws_ecr_lifecycle_policy countNumber",
		"aws_dynamodb_table ttl.enabled",
		"google_storage_bucket condition.age condition.created_before",
		"google_artifact_registry_repository older_than",
		"azurerm_storage_management_policy base_blob.delete_after_days_since_modification_greater_than base_blob.delete_after_days_since_creation_greater_than",
		"azurerm_storage_management_policy base_blob.delete_after_days_since_last_access_time_greater_than",
		"azurerm_cosmosdb_*_container default_ttl",
	)
	versionExpiries = settingsOf(
		"aws_s3_bucket* noncurrent_version_expiration.days noncurrent_days",
		"google_storage_bucket num_newer_versions days_since_noncurrent_time",
		"azurerm_storage_management_policy version.delete_after_days_since_creation snapshot.delete_after_days_since_creation_greater_than",
	)
	parts = settingsOf(
		"aws_dynamodb_table replica.region_name global_secondary_index.name stream_enabled",
		"aws_backup_plan rule.rule_name",
	)
	keySwitches = settingsOf("aws_kms_key is_enabled", "aws_kms_*_key enabled", "google_kms_crypto_key_version state")

	expiryPolicies = hazard.ClassOf(`aws_(s3_bucket_lifecycle_configuration|ecr_lifecycle_policy)|azurerm_storage_management_policy`)
)

func shortensRetention(s *Resource, leaf diff.Leaf) bool {
	if !retentions.has(s, leaf) {
		return false
	}
	before, after, ok := amounts(leaf)
	return ok && after > 0 && (after < before || before <= 0 && keptForever.has(s, leaf) && leaf.Within[diff.Was] != nil)
}

func dropsPart(s *Resource, leaf diff.Leaf) bool {
	isColumn := s.Type == "google_bigquery_table" && leaf.Path.Has("schema") && leaf.Path.Name() == "name" && leaf.Kind == drift.Removed
	return s.Is(drift.Update) && (isColumn || parts.turnedOff(s, leaf))
}

// joinsExistingStore finds a new policy for a store that may hold something.
func (s *Resource) joinsExistingStore() bool {
	return s.Is(drift.Create) && s.In(expiryPolicies) && !s.RefersToNew("bucket", "repository", "storage_account_id")
}

// startsExpiry picks out an age that is new or lower, or the switch or scope of a rule that has one.
func startsExpiry(s *Resource, leaf diff.Leaf, ages settings) bool {
	if leaf.Kind == drift.Computed || leaf.Path.Has("noncurrent_version_transition") {
		return false
	}
	if ages.has(s, leaf) {
		before, after, _ := amounts(leaf)
		isSooner := after > 0 && (before <= 0 || after < before)
		return deletes(leaf) && (isSooner || !isOn(leaf.Before) && isOn(leaf.After) && diff.Text(leaf.After) != "-1")
	}
	if !leaf.Path.Has("rule", "lifecycle_rule") || leaf.Kind == drift.Added {
		return false
	}
	isEnabled := diff.Named("status", "enabled")(leaf) && isOn(leaf.After)
	coversMore := diff.Named("prefix")(leaf) && len(diff.Text(leaf.After)) < len(diff.Text(leaf.Before))
	return (isEnabled || coversMore) && deletes(leaf) && hasAge(s, leaf, ages)
}

// deletes leaves out a rule that is off, or that only moves objects to colder storage.
func deletes(leaf diff.Leaf) bool {
	if sides, found := leaf.Nearest("action"); found && slices.Contains(diff.Scalars(sides[diff.WillBe]["action"]), "SetStorageClass") {
		return false
	}
	for _, key := range []string{"status", "enabled"} {
		if sides, found := leaf.Nearest(key); found && !isOn(sides[diff.WillBe][key]) {
			return false
		}
	}
	return true
}

// hasAge reports whether the rule around the difference sets one of the ages.
func hasAge(s *Resource, leaf diff.Leaf, ages settings) bool {
	const ruleDepth = 2 // the list's name, and an index
	block, _ := leaf.Enclosing(func(block diff.Block) bool { return len(block.Path) == ruleDepth })
	return ages.isSetIn(s, block.Sides[diff.WillBe])
}
