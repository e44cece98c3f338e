types:
  - type: [azurerm_log_analytics_workspace, azurerm_application_insights, azurerm_log_analytics_workspace_table_custom_log]
    class: data
  - type: [azurerm_monitor_aad_diagnostic_setting, azurerm_monitor_diagnostic_setting]
    class: guard
    guards: audit
  - type: [azurerm_monitor_metric_alert, azurerm_monitor_activity_log_alert, azurerm_monitor_action_group,
           azurerm_monitor_alert_prometheus_rule_group, azurerm_application_insights_*web_test,
           azurerm_application_insights_smart_detection_rule]
    class: guard
    guards: alerting
  - type: azurerm_monitor_alert_processing_rule_suppression
    class: guard
    guards: alerting
    traits: [excludes]
  - type: [azurerm_monitor_data_collection_rule, azurerm_monitor_data_collection_rule_association,
           azurerm_log_analytics_linked_storage_account, azurerm_network_watcher, azurerm_*_tag_rule, azurerm_dynatrace_tag_rules]
    class: guard
    guards: logging
  - type: azurerm_log_analytics_data_export_rule
    class: config
    traits: [joins]
  - type: azurerm_monitor_autoscale_setting
    class: config
  # Deleting one of these only resets its table's retention.
  - type: azurerm_log_analytics_workspace_table
    class: config
    traits: [joins]
  - type: azurerm_dashboard_grafana
    class: traffic
  - type: [azurerm_log_analytics_query_pack, azurerm_log_analytics_query_pack_query, azurerm_application_insights_analytics_item,
           azurerm_application_insights_workbook_template]
    class: cosmetic

settings:
  - type: [azurerm_monitor_diagnostic_setting, azurerm_monitor_aad_diagnostic_setting]
    attribute: [enabled_log.category, enabled_log.category_group]
    means: audit
    safe: on
    example: {from: AuditEvent, to: null}
  - type: azurerm_monitor_diagnostic_setting
    attribute: [metric.enabled, enabled_metric.category]
    means: logging
    safe: on
    example: {from: true, to: false}
  - type: [azurerm_monitor_diagnostic_setting, azurerm_monitor_aad_diagnostic_setting]
    attribute: [log_analytics_workspace_id, storage_account_id, eventhub_name, eventhub_authorization_rule_id, partner_solution_id]
    means: recipient
    example: {from: /workspaces/security, to: /workspaces/sandbox}
  # With its retention policy off, a log is kept for ever.
  - type: [azurerm_monitor_*diagnostic_setting, azurerm_network_watcher_flow_log]
    attribute: retention_policy.enabled
    means: unknown
    example: {from: false, to: true}
  - type: [azurerm_monitor_*diagnostic_setting, azurerm_network_watcher_flow_log]
    attribute: retention_policy.days
    means: retention-or-forever
    safe: higher
    example: {from: 90, to: 7}
  - type: [azurerm_monitor_*_alert, azurerm_monitor_scheduled_query_rules_alert_v2, azurerm_monitor_action_group,
           azurerm_monitor_alert_prometheus_rule_group]
    attribute: [.enabled, rule_group_enabled, rule.enabled]
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: azurerm_monitor_*
    attribute: [action_group_id, action.action_group, action.action_groups, action_group.ids, add_action_group_ids]
    means: alerting
    safe: more
    example: {from: /actionGroups/on-call, to: null}
  - type: [azurerm_monitor_*_alert, azurerm_monitor_scheduled_query_rules_alert_v2, azurerm_monitor_alert_prometheus_rule_group,
           azurerm_monitor_alert_processing_rule_action_group]
    attribute: .scopes
    means: alerting
    safe: more
    example: {from: [/sites/shop, /sites/admin], to: [/sites/shop]}
  # Severity 0 is the gravest.
  - type: [azurerm_monitor_*_alert, azurerm_monitor_scheduled_query_rules_alert_v2, azurerm_monitor_alert_prometheus_rule_group]
    attribute: [.severity, rule.severity]
    means: alerting
    safe: lower
    example: {from: 1, to: 4}
  - type: azurerm_monitor_metric_alert
    attribute: alert_sensitivity
    means: alerting
    order: [[High], [Medium], [Low]]
    example: {from: High, to: Low}
  - type: azurerm_monitor_*
    attribute: [auto_mitigate, auto_mitigation_enabled, auto_resolved]
    means: tuning
    example: {from: false, to: true}
  - type: azurerm_monitor_alert_processing_rule_suppression
    attribute: .enabled
    means: alerting
    safe: off
    example: {from: false, to: true}
  - type: azurerm_monitor_alert_processing_rule_suppression
    attribute: .scopes
    means: alerting
    safe: fewer
    example: {from: [/sites/shop], to: [/sites/shop, /sites/admin]}
  - type: azurerm_monitor_action_group
    attribute: [email_address, phone_number, service_uri, http_trigger_url, callback_url, arm_role_receiver.role_id, event_hub_name]
    means: recipient
    example: {from: on-call@example.com, to: ana@example.org}
  - type: azurerm_monitor_action_group
    attribute: [email_receiver.name, sms_receiver.name, voice_receiver.name, webhook_receiver.name]
    means: cosmetic
    example: {from: ops, to: on-call}
  - type: azurerm_monitor_action_group
    attribute: use_common_alert_schema
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_monitor_autoscale_setting
    attribute: [metric_trigger.threshold, metric_trigger.time_window, metric_trigger.time_grain, scale_action.cooldown, look_ahead_time]
    means: tuning
    example: {from: 70, to: 75}
  - type: [azurerm_monitor_autoscale_setting, azurerm_application_insights_smart_detection_rule]
    attribute: [send_to_subscription_administrator, send_to_subscription_co_administrator, send_emails_to_subscription_owners]
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: azurerm_monitor_data_collection_rule
    attribute: [streams, facility_names, log_levels, x_path_queries]
    means: logging
    safe: more
    example: {from: [auth, daemon], to: [daemon]}
  - type: [azurerm_log_analytics_data_export_rule, azurerm_application_insights]
    attribute: [destination_resource_id, .workspace_id]
    means: recipient
    example: {from: /workspaces/security, to: /workspaces/sandbox}
  - type: azurerm_log_analytics_workspace
    attribute: allow_resource_only_permissions
    means: allow-list
    safe: off
    example: {from: false, to: true}
  - type: azurerm_log_analytics_workspace
    attribute: immediate_data_purge_on_30_days_enabled
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: azurerm_application_insights
    attribute: sampling_percentage
    means: logging
    safe: higher
    example: {from: 100, to: 10}
  - type: azurerm_application_insights
    attribute: daily_data_cap_in_gb
    means: capacity
    safe: higher
    example: {from: 100, to: 10}
  - type: azurerm_application_insights
    attribute: disable_ip_masking
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azurerm_application_insights_*web_test
    attribute: geo_locations
    means: alerting
    safe: more
    example: {from: [emea-nl-ams-azr, us-va-ash-azr], to: [emea-nl-ams-azr]}
  - type: azurerm_application_insights_*web_test
    attribute: ssl_cert_remaining_lifetime
    means: alerting
    safe: higher
    example: {from: 30, to: 7}
  - type: azurerm_application_insights_*web_test
    attribute: ssl_check_enabled
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: azurerm_application_insights_*web_test
    attribute: [retry_enabled, parse_dependent_requests_enabled]
    means: tuning
    example: {from: false, to: true}
  - type: azurerm_dashboard_grafana
    attribute: verification_skip_enabled
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: [azurerm_monitor_metric_alert, azurerm_monitor_scheduled_query_rules_alert_v2, azurerm_sentinel_alert_rule_scheduled]
    ends: [evaluation failure count, evaluation total count, failed location count, evaluation periods, window duration,
           lookback duration, periods to trigger alert]
    means: tuning
    example: {at: azurerm_monitor_metric_alert.dynamic_criteria.evaluation_total_count, from: 4, to: 5}
  - type: azurerm_monitor_autoscale_setting
    attribute: [metric_trigger.statistic, metric_trigger.time_aggregation, predictive.scale_mode]
    means: tuning
    example: {from: Average, to: Max}
  - type: [azurerm_monitor_scheduled_query_rules_alert_v2, azurerm_sentinel_alert_rule_scheduled]
    attribute: [action.custom_properties.*, .custom_details.*]
    means: cosmetic
    example: {from: sre, to: platform}
