types:
  - type: [google_compute_region_disk, google_compute_region_instant_snapshot, google_compute_disk, google_compute_instant_snapshot,
           google_compute_snapshot, google_compute_image, google_compute_storage_pool]
    class: data
  - type: [google_compute_instance, google_compute_instance_from_template, google_compute_instance_group,
           google_compute_instance_group_membership, google_compute_instance_group_named_port,
           google_compute_region_instance_group_manager, google_compute_instance_group_manager, google_compute_attached_disk,
           google_compute_region_per_instance_config, google_compute_per_instance_config]
    class: traffic
  - type: [google_compute_region_autoscaler, google_compute_autoscaler, google_compute_region_instance_template,
           google_compute_instance_template, google_compute_resource_policy, google_compute_resource_policy_attachment,
           google_compute_reservation, google_compute_resize_request, google_compute_project_metadata,
           google_compute_project_metadata_item, google_compute_project_default_network_tier, google_compute_project_cloud_armor_tier,
           google_project_usage_export_bucket]
    class: config
  - type: [google_compute_region_disk_resource_policy_attachment, google_compute_disk_resource_policy_attachment,
           google_compute_disk_async_replication]
    class: guard
    guards: backups
  - type: google_os_config_patch_deployment
    class: guard
    guards: hardening
  - type: google_os_config_v2_policy_orchestrator_for_organization
    class: access
  - type: [google_compute_project_metadata, google_compute_project_metadata_item]
    traits: [joins]

settings:
  - type: [google_compute_instance, google_compute_instance_from_template]
    attribute: desired_status
    means: running
    safe: on
    example: {from: RUNNING, to: TERMINATED}
  - type: [google_compute_instance, google_compute_instance_from_template]
    attribute: [.machine_type, .min_cpu_platform]
    means: machine-size
    example: {from: e2-small, to: e2-medium}
  - type: [google_compute_instance, google_compute_instance_from_template]
    attribute: allow_stopping_for_update
    means: tuning
    example: {from: false, to: true}
  - type: google_compute_*instance*
    attribute: automatic_restart
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: google_compute_*instance*
    attribute: on_host_maintenance
    means: redundancy
    order: [[MIGRATE], [TERMINATE]]
    example: {from: MIGRATE, to: TERMINATE}
  - type: google_compute_*instance*
    attribute: instance_termination_action
    means: deletion-guard
    order: [[STOP], [DELETE]]
    example: {from: STOP, to: DELETE}
  - type: google_compute_*instance*
    attribute: can_ip_forward
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: google_compute_*instance_template
    attribute: access_config.network_tier
    means: endpoint
    safe: off
    usual: true
    example: {from: null, to: PREMIUM}
  - type: google_compute_*instance_template
    attribute: source_image
    means: release
    example: {from: shop-v14, to: shop-v15}
  - type: google_compute_*instance_group_manager
    attribute: auto_healing_policies.health_check
    means: redundancy
    safe: on
    example: {from: shop-http, to: null}
  - type: google_compute_*instance_group_manager
    attribute: default_action_on_failure
    means: redundancy
    order: [[REPAIR], [DO_NOTHING]]
    example: {from: REPAIR, to: DO_NOTHING}
  - type: [google_compute_*instance_group_manager, google_compute_*per_instance_config]
    attribute: delete_rule
    means: deletion-guard
    order: [[NEVER], [ON_PERMANENT_INSTANCE_DELETION]]
    example: {from: NEVER, to: ON_PERMANENT_INSTANCE_DELETION}
  - type: google_compute_*instance_group_manager
    attribute: [max_surge_fixed, max_surge_percent, list_managed_instances_results, version.name]
    means: tuning
    example: {from: 1, to: 3}
  - type: google_compute_*autoscaler
    attribute: autoscaling_policy.mode
    means: redundancy
    order: [[ON, ONLY_SCALE_OUT, ONLY_UP], [OFF]]
    example: {from: ON, to: OFF}
  - type: google_compute_*autoscaler
    attribute: [cpu_utilization.*, load_balancing_utilization.target, scale_in_control.*]
    means: tuning
    example: {from: 0.6, to: 0.7}
  - type: google_compute_*disk
    attribute: .size
    means: storage-size
    safe: higher
    example: {from: 100, to: 20}
  - type: google_compute_*disk
    attribute: create_snapshot_before_destroy
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - type: google_compute_resource_policy
    attribute: on_source_disk_delete
    means: deletion-guard
    order: [[KEEP_AUTO_SNAPSHOTS], [APPLY_RETENTION_POLICY]]
    example: {from: KEEP_AUTO_SNAPSHOTS, to: APPLY_RETENTION_POLICY}
  - type: google_compute_resource_policy
    attribute: [hours_in_cycle, days_in_cycle]
    means: backups
    safe: lower
    example: {from: 4, to: 12}
  - type: google_compute_resource_policy
    attribute: [daily_schedule.start_time, hourly_schedule.start_time, day_of_weeks.start_time]
    means: tuning
    example: {from: "02:00", to: "04:00"}
  # The keys of an instance's, a node's or a project's metadata.
  - words: [oslogin, block project ssh keys, disable legacy endpoints, osconfig]
    means: hardening
    safe: on
    example: {at: google_compute_instance.metadata.enable-oslogin, from: "TRUE", to: "FALSE"}
  - words: serial port enable
    means: hardening
    safe: off
    example: {at: google_compute_instance.metadata.serial-port-enable, from: "false", to: "true"}
  - words: ssh keys
    means: privilege
    safe: fewer
    example: {at: google_compute_instance.metadata.ssh-keys, from: null, to: "ana:ssh-ed25519 AAAA"}
  - type: [google_compute_instance, google_compute_instance_template, google_compute_instance_group_manager,
           google_compute_region_instance_group_manager, google_compute_resource_policy]
    attribute: [initialize_params.labels.*, all_instances_config.labels.*, snapshot_properties.labels.*, disk.labels.*]
    means: tag
    example: {from: web, to: shop}

starts:
  - type: google_compute_instance
    attribute: [access_config.network_tier, access_config.nat_ip]
    is: "*"
    means: endpoint
  - type: google_compute_*forwarding_rule
    attribute: .load_balancing_scheme
    is: external*
    means: endpoint
