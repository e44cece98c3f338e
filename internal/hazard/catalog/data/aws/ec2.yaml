types:
  - type: aws_launch_configuration
    class: config
    traits: [revision]
  - type: [aws_ebs_snapshot, aws_ami_from_instance, aws_ebs_snapshot_copy, aws_ebs_snapshot_import, aws_ebs_volume_copy]
    class: data
  - type: [aws_instance, aws_spot_instance_request, aws_autoscaling_group, aws_ec2_transit_gateway, aws_ec2_fleet, aws_ec2_host,
           aws_spot_fleet_request, aws_eip_association, aws_autoscaling_attachment, aws_autoscaling_traffic_source_attachment]
    class: traffic
  - type: [aws_eip, aws_lightsail_static_ip]
    class: traffic
    traits: [public-address]
  - type: [aws_ami_launch_permission, aws_snapshot_create_volume_permission]
    class: access
    traits: [grant]
  - type: aws_ec2_transit_gateway_route
    class: traffic
    traits: [route-table]
  - type: aws_ebs_encryption_by_default
    class: guard
    guards: encryption
  - type: aws_dlm_lifecycle_policy
    class: guard
    guards: backups
  - type: [aws_launch_template, aws_appautoscaling_policy, aws_appautoscaling_scheduled_action, aws_appautoscaling_target,
           aws_autoscalingplans_scaling_plan, aws_autoscaling_lifecycle_hook, aws_ec2_availability_zone_group,
           aws_ec2_capacity_reservation, aws_ec2_default_credit_specification, aws_ec2_instance_state, aws_ec2_network_insights_*,
           aws_ebs_fast_snapshot_restore, aws_placement_group, aws_spot_datafeed_subscription]
    class: config
  - type: [aws_ebs_snapshot_block_public_access, aws_ec2_image_block_public_access]
    class: guard
    guards: hardening
    traits: [public-access-block]
  - type: [aws_ec2_instance_metadata_defaults, aws_ec2_allowed_images_settings, aws_ebs_default_kms_key]
    class: guard
    guards: hardening
  - type: aws_ec2_instance_connect_endpoint
    class: traffic
    traits: [joins]

settings:
  - type: aws_ebs_encryption_by_default
    attribute: enabled
    means: encryption
    safe: on
    example: {from: true, to: false}
  - type: aws_dlm_lifecycle_policy
    attribute: state
    means: backups
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_ec2_instance_state
    attribute: state
    means: running
    safe: on
    example: {from: running, to: stopped}
  - type: aws_autoscaling_group
    attribute: suspended_processes
    means: running
    safe: off
    example: {from: [], to: [Launch]}
  - type: aws_ebs_volume
    attribute: size
    means: storage-size
    safe: higher
    example: {from: 100, to: 20}
  - type: aws_instance
    attribute: [.instance_type, .user_data, .user_data_base64]
    means: machine-size
    example: {from: t3.small, to: t3.large}
  - attribute: http_put_response_hop_limit
    means: hardening
    safe: lower
    example: {from: 1, to: 3}
  - type: aws_ec2_instance_metadata_defaults
    attribute: http_tokens
    means: authentication
    order: [[required], [no preference], [optional]]
    example: {from: required, to: optional}
  - type: [aws_instance, aws_spot_instance_request, aws_launch_template, aws_network_interface]
    attribute: [disable_api_stop, enclave_options.enabled, source_dest_check]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: [aws_instance, aws_spot_instance_request, aws_launch_template, aws_autoscaling_group, aws_autoscaling_policy,
           aws_appautoscaling_policy]
    attribute: [cpu_credits, default_instance_warmup, instance_warmup, checkpoint_percentages, on_demand_allocation_strategy,
                spot_allocation_strategy, spot_instance_pools, target_value, estimated_instance_warmup, cooldown, scale_in_cooldown,
                scale_out_cooldown]
    means: tuning
    example: {from: standard, to: unlimited}
  - type: [aws_instance, aws_spot_instance_request, aws_launch_template]
    attribute: auto_recovery
    means: redundancy
    safe: on
    example: {from: default, to: disabled}
  - type: [aws_instance, aws_spot_instance_request, aws_launch_template]
    attribute: instance_initiated_shutdown_behavior
    means: deletion-guard
    unsafe: terminate
    example: {from: stop, to: terminate}
  - type: [aws_instance, aws_spot_instance_request, aws_launch_template, aws_autoscaling_group, aws_autoscaling_policy,
           aws_appautoscaling_policy]
    attribute: [network_interface.delete_on_termination, secondary_network_interface.delete_on_termination,
                network_interfaces.delete_on_termination, secondary_interfaces.delete_on_termination, get_password_data,
                update_default_version, capacity_rebalance, skip_matching, ignore_failed_scaling_activities, reuse_on_scale_in,
                disable_scale_in]
    means: tuning
    example: {from: false, to: true}
  - type: [aws_instance, aws_spot_instance_request, aws_launch_template, aws_ebs_volume, aws_db_instance]
    attribute: [volume_type, .type, .storage_type]
    means: capacity
    order: [[io2], [io1], [gp3], [gp2], [st1], [sc1, standard]]
    example: {from: gp3, to: standard}
  - type: [aws_launch_template, aws_autoscaling_group]
    attribute: [image_id, default_version, .instance_type, launch_configuration, launch_template_specification.version]
    means: release
    example: {from: ami-0a1b2c3d, to: ami-4e5f6a7b}
  - type: aws_autoscaling_group
    attribute: enabled_metrics
    means: logging
    safe: more
    example: {from: [GroupInServiceInstances], to: []}
  - type: aws_autoscaling_group
    attribute: health_check_type
    means: redundancy
    order: [[elb], [ec2]]
    example: {from: ELB, to: EC2}
  - type: aws_autoscaling_group
    attribute: [min_healthy_percentage, on_demand_base_capacity, on_demand_percentage_above_base_capacity]
    means: redundancy
    safe: higher
    example: {from: 90, to: 50}
  - type: aws_autoscaling_group
    attribute: max_instance_lifetime
    means: unknown
    example: {from: 0, to: 86400}
  - type: aws_autoscaling_group
    attribute: protect_from_scale_in
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: aws_appautoscaling_target
    attribute: suspended_state.*
    means: running
    safe: off
    example: {from: false, to: true}
  - type: [aws_ec2_fleet, aws_spot_fleet_request]
    attribute: replace_unhealthy_instances
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: aws_ec2_serial_console_access
    attribute: .enabled
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: [aws_ebs_snapshot_block_public_access, aws_ec2_image_block_public_access]
    attribute: .state
    means: public-block
    order: [[block all sharing], [block new sharing], [unblocked]]
    example: {from: block-new-sharing, to: unblocked}
  - type: aws_volume_attachment
    attribute: force_detach
    means: unknown
    example: {from: false, to: true}
  - type: aws_dlm_lifecycle_policy
    attribute: [exclude_boot_volume, exclude_boot_volumes]
    means: backups
    safe: off
    example: {from: false, to: true}
  - type: aws_dlm_lifecycle_policy
    attribute: [retain_rule.interval, retain_interval]
    means: retention
    safe: higher
    example: {from: 30, to: 7}
  - type: aws_dlm_lifecycle_policy
    attribute: create_rule.times
    means: tuning
    example: {from: ["02:00"], to: ["03:00"]}
  - type: [aws_instance, aws_spot_instance_request]
    attribute: [root_block_device.tags.*, root_block_device.tags_all.*, ebs_block_device.tags.*, ebs_block_device.tags_all.*]
    means: tag
    example: {from: web, to: shop}
  - type: [aws_launch_template, aws_subnet, aws_ebs_volume]
    attribute: [volume_initialization_rate, enable_resource_name_dns_a_record_on_launch, enable_resource_name_dns_aaaa_record_on_launch,
                ena_srd_enabled, ena_srd_udp_enabled, bandwidth_weighting]
    means: tuning
    example: {from: 100, to: 200}
  - type: [aws_autoscaling_group, aws_appautoscaling_policy]
    attribute: [.termination_policies, metric_aggregation_type, scheduling_buffer_time]
    means: tuning
    example: {from: Average, to: Maximum}

starts:
  - attribute: metadata_options.http_tokens
    is: optional
    means: hardening
