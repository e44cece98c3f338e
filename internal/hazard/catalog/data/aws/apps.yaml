types:
  - type: [aws_amplify_branch, aws_elastic_beanstalk_environment, aws_appstream_fleet, aws_appstream_stack, aws_appstream_image_builder,
           aws_appstream_fleet_stack_association, aws_gamelift_alias, aws_gamelift_fleet, aws_gamelift_game_server_group,
           aws_gamelift_game_session_queue, aws_m2_application, aws_m2_environment, aws_lightsail_disk_attachment,
           aws_lightsail_static_ip_attachment, aws_connect_phone_number, aws_connect_phone_number_contact_flow_association,
           aws_connect_contact_flow, aws_connect_contact_flow_module, aws_connect_queue, aws_connect_bot_association,
           aws_chime_voice_connector_group, aws_chimesdkvoice_sip_rule, aws_chimesdkvoice_sip_media_application, aws_ivs_channel,
           aws_ivschat_room, aws_medialive_channel, aws_medialive_input, aws_medialive_multiplex, aws_medialive_multiplex_program,
           aws_media_convert_queue, aws_media_package_channel, aws_media_packagev2_channel_group, aws_workspacesweb_portal,
           aws_batch_compute_environment, aws_batch_job_queue]
    class: traffic
  - type: [aws_apprunner_*auto_scaling_configuration_version, aws_elastic_beanstalk_application_version, aws_appconfig_environment,
           aws_appconfig_deployment, aws_appconfig_deployment_strategy, aws_appconfig_hosted_configuration_version,
           aws_appconfig_extension, aws_batch_scheduling_policy, aws_gamelift_build, aws_gamelift_script,
           aws_connect_hours_of_operation, aws_connect_quick_connect, aws_connect_vocabulary, aws_connect_user_hierarchy_group,
           aws_connect_user_hierarchy_structure, aws_lightsail_lb_stickiness_policy, aws_location_map, aws_location_place_index,
           aws_elastictranscoder_preset, aws_workspacesweb_browser_settings_association, aws_workspacesweb_network_settings_association]
    class: config
  - type: aws_elastic_beanstalk_application
    class: data
    traits: [container]
  - type: [aws_media_store_container, aws_location_tracker]
    class: data
  - type: aws_connect_security_profile
    class: access
  - type: aws_lightsail_lb_https_redirection_policy
    class: guard
    guards: encryption
  - type: [aws_workspacesweb_session_logger, aws_workspacesweb_session_logger_association]
    class: guard
    guards: logging
  - type: aws_lightsail_domain_entry
    class: traffic
    traits: [dns-record]

settings:
  - type: aws_apprunner_service
    attribute: is_publicly_accessible
    means: endpoint
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: [aws_amplify_*, aws_connect_user, aws_lightsail_lb_stickiness_policy]
    attribute: [enable_performance_mode, enable_skew_protection, auto_accept, .enabled]
    means: tuning
    example: {from: false, to: true}
  - type: aws_amplify_*
    attribute: [enable_pull_request_preview, enable_auto_branch_creation]
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: aws_elastic_beanstalk_environment
    named: DisableIMDSv1
    means: authentication
    safe: on
    example: {from: "true", to: "false"}
  - type: aws_elastic_beanstalk_environment
    named: [StreamLogs, AccessLogsS3Enabled, HealthStreamingEnabled]
    means: logging
    safe: on
    example: {from: "true", to: "false"}
  - type: aws_elastic_beanstalk_environment
    named: ManagedActionsEnabled
    means: hardening
    safe: on
    example: {from: "true", to: "false"}
  - type: aws_elastic_beanstalk_environment
    named: ELBScheme
    means: endpoint
    order: [[internal], [public]]
    example: {from: internal, to: public}
  - type: [aws_batch_compute_environment, aws_batch_job_queue]
    attribute: .state
    means: running
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_batch_job_definition
    attribute: [host_network, share_process_namespace]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: [aws_connect_instance, aws_medialive_*, aws_m2_deployment]
    attribute: [inbound_calls_enabled, outbound_calls_enabled, start_channel, start_multiplex, .start]
    means: running
    safe: on
    example: {from: true, to: false}
  - type: aws_ivs_channel
    attribute: authorized
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: aws_lightsail_lb_https_redirection_policy
    attribute: .enabled
    means: encryption
    safe: on
    example: {from: true, to: false}
  - type: aws_appconfig_deployment
    attribute: configuration_version
    means: release
    example: {from: "4", to: "5"}
  - type: [aws_amplify_app, aws_amplify_branch]
    attribute: [.framework, .ttl, build_compute_type]
    means: tuning
    example: {from: STANDARD_8GB, to: LARGE_16GB}
  - type: [aws_batch_job_queue, aws_batch_job_definition]
    attribute: [.priority, .scheduling_priority]
    means: tuning
    example: {from: 1, to: 2}
