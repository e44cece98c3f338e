package rules

import (
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

// A guard is something that protects a resource, or would tell of an attack on it.
type guard struct {
	name string
	risk drift.Risk
	// what follows "turns off", and when is for the manual.
	what, when prose.Text
	switches   settings
	// floors are weaker when they are lower, as a password's least length is.
	floors settings
	// blocks guard by being there, even with nothing in them.
	blocks settings
	// successors do the same job, so a change that brings one in loses nothing.
	successors settings
	// whole resources are the guard themselves.
	whole *hazard.Class
}

func (g guard) drops(s *Resource) diff.Test {
	return func(leaf diff.Leaf) bool {
		return g.switches.turnedOff(s, leaf) || g.floors.lowered(s, leaf) || g.floors.has(s, leaf) && isOlderProtocol(leaf) ||
			g.blocks.has(s, leaf) && leaf.Kind == drift.Removed && isLastOfItsRule(leaf)
	}
}

// isLastOfItsRule tells an action that gives way to another from one that goes with its whole rule, which may only have moved.
func isLastOfItsRule(leaf diff.Leaf) bool {
	_, found := leaf.Enclosing(func(block diff.Block) bool { return len(block.Path) > 0 && block.Kind() == drift.Modified })
	return found
}

// isOlderProtocol compares the names of TLS versions and policies, which sort by age within one family.
func isOlderProtocol(leaf diff.Leaf) bool {
	version := func(value any) string {
		_, rest, _ := strings.Cut(strings.ToUpper(diff.Text(value)), "TLS")
		return strings.Join(versionDigits.FindAllString(rest, -1), "")
	}
	before, after := version(leaf.Before), version(leaf.After)
	return before != "" && after != "" && after[:min(2, len(after))] < before[:min(2, len(before))]
}

func (g guard) rules() []rule {
	isDeleted := func(s *Resource) bool { return s.Is(drift.Delete) && g.whole != nil && s.In(g.whole) }
	return eitherSide(rule{
		Name: g.name, Risk: g.risk, When: g.when,
		Label:     "turns off " + g.what,
		Text:      "Applying **turns off " + g.what + "**{detail}.",
		Checklist: "{address} is meant to lose " + g.what,
		Applies: func(s *Resource) bool {
			gainsSuccessor := func(leaf diff.Leaf) bool { return g.successors.has(s, leaf) && !isOn(leaf.Before) && isOn(leaf.After) }
			return isDeleted(s) || s.Edits() && s.Changes(g.drops(s)) && !s.Changes(gainsSuccessor)
		},
		Detail: func(s *Resource) prose.Text {
			if isDeleted(s) {
				return " (the whole resource is deleted)"
			}
			return inBrackets(s.Paths(g.drops(s)))
		},
	}, aftermath{
		Label:     "lost " + g.what,
		Text:      "It **lost " + g.what + "** outside {tool}{detail}.",
		Explained: "Turning off the protection of {address} is explained",
		Undone:    "{address} has " + g.what + " again, or does not need it",
	})
}

var guards = []guard{
	{
		name: "audit-off", risk: drift.High, what: "audit logging", when: "an audit trail or a recorder of configuration stops, covers less or is deleted",
		switches: settingsOf(
			"aws_cloudtrail enable_logging is_multi_region_trail include_global_service_events include_management_events is_organization_trail enable_log_file_validation",
			"aws_cloudtrail data_resource.values",
			"aws_cloudtrail_event_data_store multi_region_enabled !suspend",
			"aws_config_configuration_recorder_status is_enabled",
			"aws_config_configuration_recorder all_supported include_global_resource_types",
			"aws_eks_cluster enabled_cluster_log_types",
			"aws_mq_broker logs.audit",
			"google_*_iam_audit_config log_type !exempted_members",
			"google_logging_*_sink !.disabled",
			"google_container_cluster logging_service logging_config.enable_components",
			"azurerm_mssql_*_extended_auditing_policy enabled log_monitoring_enabled",
			"azurerm_monitor_diagnostic_setting enabled_log.category enabled_log.category_group",
		),
		successors: settingsOf("aws_cloudtrail field_selector.field"),
		whole: hazard.ClassOf(`aws_(cloudtrail(_event_data_store)?|config_(configuration_recorder(_status)?|delivery_channel))`,
			`google_((project|folder|organization)_iam_audit_config|logging_(project|folder|organization)_sink)`,
			`azurerm_(monitor_(aad_)?diagnostic_setting|mssql_(server|database)_extended_auditing_policy)|vault_audit`),
	},
	{
		name: "detection-off", risk: drift.High, what: "threat detection or blocking", when: "threat detection or a web firewall is turned off, detached or deleted",
		switches: settingsOf(
			"aws_guardduty_detector enable",
			"aws_guardduty_detector_feature status",
			"aws_macie2_account status",
			"aws_inspector2_enabler resource_types",
			"aws_cloudfront_distribution web_acl_id",
			"aws_cognito_user_pool advanced_security_mode",
			"google_compute_*backend_service security_policy",
			"google_compute_security_policy layer_7_ddos_defense_config.enable",
			"azurerm_security_center_subscription_pricing tier",
			"azurerm_advanced_threat_protection enabled",
			"azurerm_mssql_* threat_detection_policy.state",
			"azurerm_mssql_server_security_alert_policy state",
			"azurerm_web_application_firewall_policy policy_settings.enabled policy_settings.mode",
			"azurerm_cdn_frontdoor_firewall_policy .enabled mode",
			"azurerm_application_gateway waf_configuration.enabled firewall_mode firewall_policy_id",
			"azurerm_firewall* threat_intel_mode threat_intelligence_mode intrusion_detection.mode",
		),
		blocks: settingsOf("aws_wafv2_* default_action.block action.block override_action.none"),
		whole: hazard.ClassOf(`aws_(guardduty_detector(_feature)?|securityhub_(account|standards_subscription)|macie2_account|inspector2_enabler|accessanalyzer_analyzer`+
			`|wafv2_web_acl(_association)?|shield_protection)`,
			`azurerm_(security_center_subscription_pricing|advanced_threat_protection|mssql_server_security_alert_policy)`),
	},
	{
		name: "encryption-off", risk: drift.High, what: "encryption", when: "encryption at rest or in transit is turned off, or is no longer required",
		switches: settingsOf(
			"* encrypted storage_encrypted at_rest_encryption_enabled transit_encryption_enabled https_only",
			"aws_ebs_encryption_by_default enabled",
			"aws_* encrypt_at_rest.enabled node_to_node_encryption.enabled enforce_https require_tls tls_enabled client_broker in_cluster viewer_protocol_policy origin_protocol_policy",
			"aws_codebuild_project !encryption_disabled",
			"aws_dynamodb_table server_side_encryption.enabled",
			"aws_kinesis_stream encryption_type",
			"aws_sns_topic kms_master_key_id",
			"aws_lb_listener .protocol",
			"aws_*parameter_group value=rds.force_ssl value=require_secure_transport value=require_ssl value=tls",
			"google_sql_database_instance ssl_mode",
			"google_redis_instance transit_encryption_mode",
			"azurerm_* https_traffic_only_enabled ssl_enforcement_enabled transparent_data_encryption_enabled infrastructure_encryption_enabled encryption_at_host_enabled",
			"azurerm_* require_https host_encryption_enabled encryption_in_transit_enabled",
			"azurerm_redis_cache !non_ssl_port_enabled",
			"azurerm_*_flexible_server_configuration value=require_secure_transport",
			"azurerm_container_app !allow_insecure_connections",
		),
		whole: hazard.ClassOf(`aws_ebs_encryption_by_default`),
	},
	{
		name: "authentication-off", risk: drift.High, what: "authentication", when: "callers no longer have to prove who they are, or get a weaker way to",
		switches: settingsOf(
			"aws_api_gateway_method authorization api_key_required",
			"aws_apigatewayv2_route authorization_type api_key_required",
			"aws_* metadata_options.http_tokens advanced_security_options.enabled !anonymous_auth_enabled !client_authentication.unauthenticated",
			"aws_cognito_user_pool mfa_configuration",
			"aws_amplify_* enable_basic_auth",
			"aws_cloudfront_distribution default_cache_behavior.trusted_key_groups ordered_cache_behavior.trusted_key_groups",
			"aws_cognito_user_pool allow_admin_create_user_only",
			"aws_lb_listener* authenticate_oidc.issuer authenticate_cognito.user_pool_arn",
			"google_iam_workload_identity_pool_provider attribute_condition",
			"azurerm_api_management_* subscription_required",
			"azurerm_* unauthenticated_action unauthenticated_client_action",
			"aws_cognito_identity_pool !allow_unauthenticated_identities",
			"aws_elasticache_user !no_password_required",
			"aws_elasticache_replication_group user_group_ids",
			"google_redis_instance auth_enabled",
			"google_cloud_run_v2_service !invoker_iam_disabled",
			"google_compute_*backend_service iap.enabled",
			"google_container_cluster !enable_legacy_abac !issue_client_certificate",
			"azurerm_* auth_settings.enabled auth_enabled require_authentication disable_password_authentication azuread_authentication_only",
			"azurerm_kubernetes_cluster role_based_access_control_enabled local_account_disabled azure_rbac_enabled",
			"azurerm_container_registry !admin_enabled !anonymous_pull_enabled",
			"azurerm_redis_cache redis_configuration.authentication_enabled",
		),
	},
	{
		name: "boundary-removed", risk: drift.High, what: "its permissions boundary", when: "a role or user loses its permissions boundary, or an organization's policy is detached",
		switches: settingsOf("aws_iam_* permissions_boundary", "google_*_organization_policy boolean_policy.enforced", "google_org_policy_policy rules.enforce",
			"google_access_context_manager_service_perimeter status.restricted_services status.resources", "azurerm_*_policy_assignment .enforce"),
		whole: hazard.ClassOf(`aws_(organizations_policy_attachment|ssoadmin_permissions_boundary_attachment)`,
			`google_(org_policy_policy|(project|folder)_organization_policy|iam_deny_policy)`),
	},
	{
		name: "deletion-protection-off", risk: drift.High, what: "backups or versioning", when: "backups, versioning, replication or soft deletion are turned off",
		switches: settingsOf(
			"* backup_retention_period versioning.enabled versioning_enabled point_in_time_recovery.enabled backup_configuration.enabled",
			"aws_s3_bucket_versioning status",
			"aws_* snapshot_retention_limit automated_snapshot_retention_period automatic_backup_retention_days",
			"aws_efs_backup_policy status",
			"aws_backup_plan enable_continuous_backup",
			"aws_dlm_lifecycle_policy state",
			"aws_s3_bucket_replication_configuration .rule.status",
			"google_sql_database_instance point_in_time_recovery_enabled binary_log_enabled",
			"google_storage_bucket soft_delete_policy.retention_duration_seconds",
			"azurerm_* delete_retention_policy.days container_delete_retention_policy.days soft_delete_enabled geo_redundant_backup_enabled rdb_backup_enabled",
		),
		whole: hazard.ClassOf(`aws_(backup_(plan|selection)|dlm_lifecycle_policy|efs_backup_policy|s3_bucket_(versioning|replication_configuration))`,
			`google_compute_disk_resource_policy_attachment|azurerm_backup_protected_vm`),
	},
	{
		name: "deletion-protection-off", risk: drift.High, what: "a guard against deletion",
		when: "deletion protection or a lock is turned off, or `force_destroy` or `skip_final_snapshot` on",
		switches: settingsOf(
			"* deletion_protection deletion_protection_enabled enable_deletion_protection delete_protection disable_api_termination termination_protection purge_protection_enabled",
			"* !force_destroy !force_delete !skip_final_snapshot deletion_policy",
			"kubernetes_* persistent_volume_reclaim_policy persistentVolumeReclaimPolicy",
			"aws_* mfa_delete termination_protection_enabled",
			"aws_backup_vault_lock_configuration min_retention_days",
			"google_storage_bucket retention_policy.retention_period",
			"google_spanner_database enable_drop_protection",
		),
		whole: hazard.ClassOf(`aws_backup_vault_lock_configuration|azurerm_management_lock`),
	},
	{
		name: "logging-off", risk: drift.Medium, what: "logs or alarms", when: "access logs, flow logs, scans or an alarm's actions are turned off or deleted",
		switches: settingsOf(
			"aws_* access_logs.enabled connection_logs.enabled logging_config.bucket access_log_settings.destination_arn enabled_cloudwatch_logs_exports",
			"aws_* log_publishing_options.enabled settings.logging_level scan_on_push actions_enabled alarm_actions cloudwatch_metrics_enabled",
			"aws_cloudtrail cloud_watch_logs_group_arn",
			"aws_ecs_cluster value=containerInsights",
			"aws_sfn_state_machine logging_configuration.level",
			"google_* log_config.enable log_config.metadata logging.log_bucket",
			"google_logging_*_sink !exclusions.filter",
			"google_monitoring_alert_policy .enabled notification_channels",
			"azurerm_network_watcher_flow_log .enabled",
			"azurerm_monitor_*_alert .enabled action_group_id",
		),
		whole: hazard.ClassOf(`aws_(flow_log|s3_bucket_logging|route53_(query_log|resolver_query_log_config)|wafv2_web_acl_logging_configuration`+
			`|cloudwatch_((metric|composite)_alarm|log_(metric|subscription)_filter))`,
			`google_monitoring_alert_policy|azurerm_(network_watcher_flow_log|monitor_(metric|activity_log)_alert)`),
	},
	{
		name: "hardening-off", risk: drift.Medium, what: "a security setting", when: "key rotation, a customer's key or secure boot goes, or a password or TLS policy gets weaker",
		switches: settingsOf(
			"aws_kms_key enable_key_rotation",
			"aws_* require_symbols require_numbers require_uppercase_characters require_lowercase_characters require_uppercase require_lowercase",
			"aws_* kms_key_id kms_key_arn kms_master_key_id image_tag_mutability iam_database_authentication_enabled drop_invalid_header_fields enforce_workgroup_configuration",
			"aws_sqs_queue sqs_managed_sse_enabled",
			"aws_route53_hosted_zone_dnssec signing_status",
			"aws_route53domains_registered_domain transfer_lock auto_renew",
			"google_kms_crypto_key rotation_period",
			"google_* enable_secure_boot enable_shielded_nodes uniform_bucket_level_access default_kms_key_name dnssec_config.state network_policy.enabled",
			"azurerm_* secure_boot_enabled azure_policy_enabled !shared_access_key_enabled !local_auth_enabled !local_authentication_enabled local_authentication_disabled",
			"aws_* !privileged !privileged_mode readonlyRootFilesystem",
		),
		floors: settingsOf(
			"aws_* minimum_password_length password_reuse_prevention password_policy.minimum_length minimum_protocol_version tls_security_policy",
			"google_compute_*ssl_policy min_tls_version",
			"azurerm_* min_tls_version minimum_tls_version",
		),
		successors: settingsOf("aws_sqs_queue kms_master_key_id"),
		whole:      hazard.ClassOf(`aws_(iam_account_password_policy|secretsmanager_secret_rotation|s3_bucket_server_side_encryption_configuration|config_config_rule)`),
	},
	{
		name: "redundancy-off", risk: drift.Medium, what: "a fallback", when: "a standby, automatic failover or a dead-letter queue goes",
		switches: settingsOf(
			"aws_* multi_az multi_az_enabled automatic_failover_enabled zone_awareness_enabled dead_letter_config.target_arn dead_letter_config.arn deadLetterTargetArn",
			"google_pubsub_subscription dead_letter_topic",
			"google_sql_database_instance availability_type",
			"azurerm_storage_account account_replication_type",
			"azurerm_* zone_redundant high_availability.mode automatic_failover_enabled",
		),
	},
}
