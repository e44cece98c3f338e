types:
  - type: [azurerm_linux_web_app, azurerm_windows_web_app, azurerm_linux_function_app, azurerm_windows_function_app, azurerm_app_service,
           azurerm_service_plan, azurerm_static_web_app, azurerm_logic_app_standard, azurerm_logic_app_workflow,
           azurerm_*_custom_hostname_binding, azurerm_app_service_certificate_binding, azurerm_web_pubsub, azurerm_web_pubsub_hub,
           azurerm_web_pubsub_socketio, azurerm_notification_hub, azurerm_bot_channels_registration]
    class: traffic
  - type: [azurerm_*_active_slot, azurerm_bot_channel_*, azurerm_app_service_source_control, azurerm_app_service_source_control_slot,
           azurerm_logic_app_action_*, azurerm_logic_app_trigger_*, azurerm_static_web_app_function_app_registration,
           azurerm_spring_cloud_app_*_association, azurerm_spring_cloud_active_deployment, azurerm_spring_cloud_storage]
    class: traffic
    traits: [joins]
  - type: [azurerm_app_configuration, azurerm_logic_app_integration_account]
    class: data
  - type: [azurerm_app_configuration_key, azurerm_app_configuration_feature, azurerm_logic_app_integration_account_schema,
           azurerm_logic_app_integration_account_map, azurerm_logic_app_integration_account_assembly,
           azurerm_logic_app_integration_account_batch_configuration, azurerm_spring_cloud_*_application_performance_monitoring,
           azurerm_spring_cloud_accelerator, azurerm_spring_cloud_customized_accelerator, azurerm_spring_cloud_builder,
           azurerm_spring_cloud_build_pack_binding]
    class: config

settings:
  - type: [azurerm_*_app, azurerm_*_app_slot, azurerm_function_app_flex_consumption, azurerm_app_service, azurerm_app_service_slot,
           azurerm_logic_app_standard, azurerm_logic_app_workflow]
    attribute: .enabled
    means: running
    safe: on
    example: {from: true, to: false}
  - attribute: [auth_settings.enabled, auth_enabled, require_authentication]
    means: authentication
    safe: on
    example: {from: true, to: false}
  - attribute: [unauthenticated_action, unauthenticated_client_action]
    means: authentication
    unsafe: allowanonymous
    usual: true
    example: {from: RedirectToLoginPage, to: AllowAnonymous}
  - attribute: [auth_settings_v2.excluded_paths, client_certificate_exclusion_paths]
    means: authentication
    safe: fewer
    usual: true
    example: {from: [/health], to: [/health, /admin]}
  - attribute: client_certificate_mode
    means: authentication
    order: [[Required, require], [Optional, OptionalInteractiveUser, accept], [ignore]]
    example: {from: Required, to: ignore}
  - attribute: ftps_state
    means: encryption
    order: [[Disabled, FtpsOnly], [AllAllowed]]
    example: {from: FtpsOnly, to: AllAllowed}
  - attribute: ftps_state
    means: hardening
    order: [[Disabled], [FtpsOnly]]
    example: {from: Disabled, to: FtpsOnly}
  - attribute: [remote_debugging_enabled, ftp_publish_basic_authentication_enabled, webdeploy_publish_basic_authentication_enabled,
                detailed_error_messages, detailed_error_messages_enabled]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - attribute: [ip_restriction.ip_address, ip_security_restriction.ip_address_range]
    means: fence
    safe: narrower
    example: {from: 203.0.113.0/24, to: null}
  - attribute: [ip_restriction_default_action, scm_ip_restriction_default_action]
    means: exposure
    unsafe: allow
    usual: true
    example: {from: Deny, to: Allow}
  - attribute: [vnet_route_all_enabled, vnet_image_pull_enabled, virtual_network_image_pull_enabled, vnet_content_share_enabled]
    means: restriction
    safe: on
    example: {from: true, to: false}
  - attribute: site_config.health_check_path
    means: redundancy
    safe: more
    example: {from: /health, to: null}
  - attribute: [file_system_level, azure_blob_storage.level]
    means: logging
    order: [[Verbose], [Information], [Warning], [Error], [Off]]
    example: {from: Verbose, to: Off}
  - attribute: [elastic_instance_minimum, pre_warmed_instance_count, app_scale_limit, http_concurrency]
    means: capacity
    safe: higher
    example: {from: 4, to: 2}
  - attribute: [application_stack.dotnet_version, application_stack.go_version, application_stack.java_version,
                application_stack.java_server_version, application_stack.node_version, application_stack.php_version,
                application_stack.python_version, application_stack.ruby_version, application_stack.powershell_core_version,
                application_stack.docker.image_tag, .zip_deploy_file]
    means: release
    example: {from: "20", to: "22"}
  - attribute: [client_affinity_enabled, runtime_scale_monitoring_enabled, per_site_scaling_enabled, premium_plan_auto_scale_enabled,
                preserve_url_fragments_for_logins, virtual_application.preload]
    means: tuning
    example: {from: false, to: true}
  - attribute: [site_config.load_balancing_mode, site_config.default_documents, health_check_eviction_time_in_min,
                remote_debugging_version, auto_heal_setting.trigger.*]
    means: tuning
    example: {from: LeastRequests, to: WeightedRoundRobin}
  - attribute: [azure_blob_storage.retention_in_days, file_system.retention_in_days, schedule.retention_period_days]
    means: retention-or-forever
    safe: higher
    example: {from: 0, to: 7}
  - attribute: websockets_enabled
    means: capacity
    safe: on
    example: {from: true, to: false}
  - attribute: [virtual_network_backup_restore_enabled, content_share_force_disabled, www_authentication_disabled]
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_service_plan
    attribute: .sku_name
    means: capacity
    order:
      - [P3v3, P3mv3, I3v2]
      - [P2v3, P2mv3, P3v2, I2v2, EP3]
      - [P1v3, P1mv3, P2v2, I1v2, EP2, S3]
      - [P0v3, P1v2, EP1, S2]
      - [S1]
      - [B3]
      - [B2]
      - [B1]
      - [D1]
      - [F1]
    example: {from: P1v3, to: B1}
  - type: azurerm_app_configuration_feature
    attribute: .enabled
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_app_configuration
    attribute: data_plane_proxy_private_link_delegation_enabled
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_app_service_environment_v3
    attribute: allow_new_private_endpoint_connections
    means: allow-list
    safe: off
    example: {from: false, to: true}
  - type: azurerm_app_service_environment_v3
    attribute: internal_load_balancing_mode
    means: endpoint
    unsafe: none
    usual: true
    example: {from: "Web, Publishing", to: None}
  - type: azurerm_spring_cloud_app
    attribute: is_public
    means: endpoint
    safe: off
    example: {from: false, to: true}
  - type: [azurerm_linux_web_app, azurerm_windows_web_app, azurerm_linux_web_app_slot, azurerm_windows_web_app_slot,
           azurerm_linux_function_app, azurerm_windows_function_app]
    attribute: api_definition_url
    means: cosmetic
    example: {from: "https://example.com/v1.json", to: "https://example.com/v2.json"}
