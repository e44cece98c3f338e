types:
  # A new one of these does nothing until another resource refers to it.
  - type: [google_parameter_manager_parameter, google_parameter_manager_regional_parameter, google_certificate_manager_certificate_map,
           google_certificate_manager_certificate_issuance_config, google_spanner_instance_config, google_network_connectivity_hub,
           google_network_services_mesh, google_data_catalog_policy_tag, google_gke_backup_backup_channel]
    traits: [starts-unused]

settings:
  - type: [google_project, google_billing_project_info]
    attribute: billing_account
    means: serving
    safe: on
    example: {from: 01A2B3-C4D5E6-F7A8B9, to: null}
  # Google encrypts everything at rest. A key of one's own only adds control over that.
  - attribute: [default_kms_key_name, kms_key_name, kms_key_self_link, boot_disk_kms_key, encryption_key_name]
    means: hardening
    safe: on
    example: {from: projects/acme/locations/eu/keyRings/main/cryptoKeys/data, to: null}
  - attribute: log_config.enable
    means: logging
    safe: on
    example: {from: true, to: false}
  - attribute: [log_config.sample_rate, stackdriver_logging_config.sampling_ratio]
    means: logging
    safe: higher
    example: {from: 1, to: 0.1}
  - attribute: [enable_secure_boot, enable_vtpm, enable_integrity_monitoring, enable_confidential_compute, enable_os_login]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - attribute: [node_count, target_size, num_nodes, manual_instance_count]
    means: headcount
    safe: higher
    example: {from: 4, to: 3}
  - attribute: [min_node_count, min_replicas, min_instance_count, min_instances, min_nodes, max_node_count, max_replicas,
                max_instance_count, max_instances, max_nodes, processing_units, memory_size_gb, shard_count]
    means: capacity
    safe: higher
    example: {from: 4, to: 3}
  - attribute: [containers.image, version.instance_template]
    means: release
    example: {from: "shop:1.4", to: "shop:1.5"}
  - attribute: [.database_version, .redis_version]
    means: engine-version
    example: {from: POSTGRES_15, to: POSTGRES_16}
  - attribute: [retention_duration, message_retention_duration, version_retention_period, retention_config.period]
    means: retention
    safe: higher
    example: {from: 604800s, to: 600s}
  - attribute: [retained_backups, transaction_log_retention_days, max_retention_days, recovery_window_days,
                quantity_based_retention.count, snapshots_to_keep, daily_backup_limit, weekly_backup_limit, monthly_backup_limit]
    means: retention
    safe: higher
    example: {from: 30, to: 7}
  - attribute: [enable_private_nodes, enable_private_endpoint]
    means: endpoint
    safe: on
    example: {from: true, to: false}
  - attribute: ipv6_access_type
    means: endpoint
    order: [[INTERNAL], [EXTERNAL]]
    example: {from: INTERNAL, to: EXTERNAL}
  - attribute: activation_policy
    means: running
    safe: on
    example: {from: ALWAYS, to: NEVER}
  - attribute: availability_type
    means: redundancy
    safe: on
    example: {from: REGIONAL, to: ZONAL}
  - attribute: desired_state
    means: running
    order: [[RUNNING, ACTIVE, ENABLED], [PAUSED, STOPPED, DISABLED]]
    example: {from: RUNNING, to: PAUSED}
  - attribute: fail_open
    means: restriction
    safe: off
    example: {from: false, to: true}
  # The default accounts of Compute Engine and App Engine usually edit the whole project.
  - attribute: [service_account, service_account_email, service_account.email]
    means: privilege
    unsafe: ["*-compute@developer.gserviceaccount.com", "*@appspot.gserviceaccount.com"]
    example: {from: shop@acme.iam.gserviceaccount.com, to: 1234-compute@developer.gserviceaccount.com}
  - attribute: [oauth_scopes, service_account.scopes]
    means: privilege
    safe: fewer
    example: {from: [logging-write], to: [logging-write, cloud-platform]}
  - attribute: [oidc_token.service_account_email, oauth_token.service_account_email]
    means: authentication
    safe: on
    example: {from: caller@acme.iam.gserviceaccount.com, to: null}
  - attribute: .effective_annotations.*
    means: cosmetic
    example: {from: team-a, to: team-b}
  # These read like labels, but tags select firewall rules and the conditions of grants, and the others choose what something is.
  - attribute: [.tags.*, .purpose, service_label, pod_selector_label, private_endpoint_label, login_hint, .default_time_zone]
    means: unknown
    example: {from: web, to: ssh}
  # More of these is not more headroom.
  - attribute: [max_run_duration.*, max_unavailable, max_unavailable_fixed, max_unavailable_percent, max_bad_records, max_staleness,
                disk_autoresize_limit]
    means: unknown
    example: {from: 1, to: 100}
  - attribute: [export_subnet_routes_with_public_ip, export_custom_routes_with_public_ip, import_subnet_routes_with_public_ip,
                import_custom_routes_with_public_ip, enable_privately_used_public_ips, enable_outbound_public_ip,
                enable_ula_internal_ipv6, set_public_ptr, exclude_public_ca_set, auto_renew, use_legacy_sql, ignore_case, validate_only,
                force_attach]
    means: unknown
    example: {from: false, to: true}
  - attribute: [network_endpoint_type, dest_network_context, address_type, load_balancing_scheme, trust_model]
    means: unknown
    example: {from: INTERNAL, to: EXTERNAL}
  - attribute: [create_without_validation, skip_wait, skip_wait_on_job_termination, skip_await_rollout, skip_await_major_version_upgrade]
    means: tuning
    example: {from: false, to: true}
  - type: [google_cloud_run_v2_service, google_cloud_run_v2_job, google_cloud_run_v2_worker_pool, google_alloydb_instance,
           google_alloydb_cluster, google_secret_manager_secret]
    attribute: [.annotations.*, template.labels.*]
    means: tag
    example: {from: team-a, to: team-b}
  - type: [google_folder_access_approval_settings, google_project_access_approval_settings, google_organization_access_approval_settings]
    attribute: .notification_emails
    means: alerting
    safe: more
    example: {from: [security@example.com], to: []}
  - type: [google_bigquery_analytics_hub_*, google_cloud_quotas_quota_preference, google_essential_contacts_contact, google_iap_brand]
    attribute: [.primary_contact, .contact_email, .language_tag, .support_email]
    means: cosmetic
    example: {from: data@example.com, to: analytics@example.com}
  - type: [google_dataproc_job, google_netapp_volume, google_clouddeploy_target, google_database_migration_service_migration_job]
    attribute: [driver_log_levels.*, cooling_threshold_days, verbose, dump_parallel_level]
    means: tuning
    example: {from: 30, to: 60}
  - type: [google_spanner_instance_partition, google_notebooks_runtime]
    attribute: [storage_utilization_percent, idle_shutdown]
    means: tuning
    example: {from: 80, to: 90}
  - type: google_monitoring_uptime_check_config
    attribute: http_check.mask_headers
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: google_storage_batch_operations_job
    attribute: permanent_object_deletion_enabled
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
