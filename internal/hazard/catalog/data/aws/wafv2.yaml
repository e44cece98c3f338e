types:
  - type: aws_wafv2_ip_set
    traits: [shielded]
  - type: [aws_wafv2_web_acl_association, aws_wafv2_web_acl, aws_shield_protection, aws_wafregional_*, aws_waf_rule_group,
           aws_waf_size_constraint_set, aws_wafv2_rule_group, aws_wafv2_web_acl_rule_group_association, aws_networkfirewall_rule_group,
           aws_networkfirewall_tls_inspection_configuration, aws_fms_policy, aws_fms_resource_set,
           aws_shield_application_layer_automatic_response, aws_shield_protection_group, aws_shield_subscription]
    class: guard
    guards: detection
  - type: aws_wafv2_web_acl_logging_configuration
    class: guard
    guards: logging
  # A set may list what is blocked or what is allowed.
  - type: [aws_wafv2_ip_set, aws_wafv2_regex_pattern_set]
    class: guard
    guards: restriction
  - type: aws_shield_proactive_engagement
    class: guard
    guards: alerting
  - type: aws_shield_drt_access_log_bucket_association
    class: access

settings:
  - type: aws_wafv2_*
    attribute: [default_action.block, action.block, override_action.none]
    means: detection
    safe: more
    example: {from: [{}], to: []}
  - type: aws_wafv2_ip_set
    attribute: addresses
    means: block-list
    safe: more
    example: {from: ["192.0.2.0/24"], to: []}
  - type: [aws_wafv2_*, aws_networkfirewall_firewall_policy]
    attribute: [.rule.name, stateful_rule_group_reference.resource_arn, stateless_rule_group_reference.resource_arn]
    means: block-list
    safe: more
    example: {from: block-bots, to: null}
  - type: aws_wafv2_*
    attribute: [default_action.allow, action.allow, override_action.count, action_to_use.count, action_to_use.allow]
    means: detection
    safe: fewer
    example: {from: [], to: [{}]}
  - type: aws_wafv2_*
    attribute: sampled_requests_enabled
    means: logging
    safe: on
    example: {from: true, to: false}
  - type: aws_wafv2_*
    attribute: [visibility_config.metric_name, custom_response_body.content]
    means: cosmetic
    example: {from: edge, to: edge-acl}
  - type: [aws_wafv2_*, aws_waf*_rate_based_rule]
    attribute: [rate_based_statement.limit, rate_limit]
    means: allow-list
    safe: lower
    example: {from: 2000, to: 200000}
  - type: [aws_waf_web_acl, aws_wafregional_web_acl]
    attribute: [action.type, default_action.type]
    means: detection
    order: [[block], [count, allow]]
    example: {from: BLOCK, to: COUNT}
  - type: [aws_networkfirewall_firewall, aws_networkfirewall_firewall_policy, aws_fms_policy]
    attribute: [firewall_policy_change_protection, enable_tls_session_holding, remediation_enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: aws_networkfirewall_firewall_policy
    attribute: [stateless_default_actions, stateless_fragment_default_actions]
    means: detection
    unsafe: "aws:pass"
    example: {from: ["aws:forward_to_sfe"], to: ["aws:pass"]}
  - type: aws_networkfirewall_firewall_policy
    attribute: override.action
    means: detection
    unsafe: drop_to_alert
    example: {from: null, to: DROP_TO_ALERT}
  - type: aws_shield_application_layer_automatic_response
    attribute: .action
    means: detection
    order: [[block], [count]]
    example: {from: BLOCK, to: COUNT}
