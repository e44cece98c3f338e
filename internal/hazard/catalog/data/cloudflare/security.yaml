types:
  - type: cloudflare_ruleset
    when: phase
    is: ["*cache*", "*redirect", "*transform", "*origin", "*compression", "*custom_errors"]
    as: cloudflare_traffic_ruleset
  - type: cloudflare_traffic_ruleset
    class: traffic
  - type: [cloudflare_ruleset, cloudflare_firewall_rule, cloudflare_filter, cloudflare_rate_limit, cloudflare_bot_management,
           cloudflare_zone_lockdown, cloudflare_user_agent_blocking_rule, cloudflare_magic_firewall_ruleset,
           cloudflare_leaked_credential_check*, cloudflare_content_scanning*, cloudflare_api_shield*, cloudflare_schema_validation_*,
           cloudflare_page_shield_policy]
    class: guard
    guards: detection
  - type: [cloudflare_access_rule, cloudflare_list, cloudflare_list_item]
    class: guard
    guards: restriction
  - type: [cloudflare_authenticated_origin_pulls, cloudflare_authenticated_origin_pulls_settings, cloudflare_token_validation_*,
           cloudflare_turnstile_widget]
    class: guard
    guards: authentication
  - type: cloudflare_logpush_job
    class: guard
    guards: logging
    traits: [joins]
  - type: cloudflare_logpull_retention
    class: guard
    guards: logging
  - type: [cloudflare_notification_policy, cloudflare_notification_policy_webhooks, cloudflare_healthcheck]
    class: guard
    guards: alerting

settings:
  - type: cloudflare_ruleset
    attribute: [rules.enabled, overrides.enabled, categories.enabled]
    means: detection
    order: [["true"], ["false"]]
    example: {from: true, to: false}
  - type: cloudflare_ruleset
    ends: action
    means: detection
    unsafe: skip
    example: {at: cloudflare_ruleset.rules.action, from: block, to: skip}
  - type: cloudflare_ruleset
    ends: action
    means: block-list
    safe: more
    example: {at: cloudflare_ruleset.rules.action, from: block, to: null}
  - type: cloudflare_ruleset
    attribute: sensitivity_level
    means: detection
    order: [[default], [medium], [low], [eoff]]
    example: {from: default, to: eoff}
  - type: cloudflare_ruleset
    attribute: [score_threshold, ratelimit.requests_per_period, ratelimit.score_per_period]
    means: restriction
    safe: lower
    example: {from: 100, to: 10000}
  - type: cloudflare_ruleset
    attribute: [action_parameters.phases, action_parameters.products, action_parameters.rulesets]
    means: detection
    safe: fewer
    example: {from: [], to: [http_ratelimit]}
  - type: cloudflare_rate_limit
    attribute: threshold
    means: restriction
    safe: lower
    example: {from: 100, to: 10000}
  - type: cloudflare_bot_management
    attribute: [fight_mode, enable_js, sbfm_static_resource_protection]
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: cloudflare_bot_management
    attribute: [sbfm_definitely_automated, sbfm_likely_automated]
    means: detection
    order: [[block], [managed_challenge], [allow]]
    example: {from: block, to: allow}
  - type: cloudflare_zone_lockdown
    attribute: configurations.value
    means: allow-list
    safe: fewer
    example: {from: null, to: 198.51.100.4}
  - type: cloudflare_logpull_retention
    attribute: [flag, enabled]
    means: logging
    safe: on
    example: {from: true, to: false}
  - type: cloudflare_logpush_job
    attribute: destination_conf
    means: recipient
    example: {from: "s3://acme-logs", to: "s3://other-logs"}
  - type: cloudflare_logpush_job
    attribute: sample_rate
    means: logging
    safe: higher
    example: {from: 1, to: 0.1}
  - type: cloudflare_logpush_job
    attribute: field_names
    means: logging
    safe: more
    example: {from: [ClientIP, RayID], to: [RayID]}
  - type: cloudflare_logpush_job
    attribute: [max_upload_bytes, max_upload_interval_seconds, max_upload_records, frequency]
    means: tuning
    example: {from: 30, to: 60}
  - type: cloudflare_notification_policy
    attribute: [mechanisms.*, email_integration.*, pagerduty_integration.*, webhooks_integration.*]
    means: alerting
    safe: more
    example: {from: ops@example.com, to: null}
  - type: [cloudflare_ruleset, cloudflare_traffic_ruleset, cloudflare_filter]
    attribute: [.ref, rules.ref, rules.version, rules.last_updated]
    means: cosmetic
    example: {from: one, to: two}
  - type: [cloudflare_ruleset, cloudflare_rate_limit]
    attribute: [response.content, response.body, response.content_type]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: cloudflare_firewall_rule
    attribute: .products
    means: detection
    safe: fewer
    example: {from: [], to: [waf]}
  - type: [cloudflare_healthcheck, cloudflare_load_balancer_monitor]
    attribute: [consecutive_successes, consecutive_up]
    means: tuning
    example: {from: 1, to: 2}
  - type: [cloudflare_healthcheck, cloudflare_load_balancer_pool]
    attribute: check_regions
    means: alerting
    safe: more
    example: {from: [WEU, ENAM], to: [WEU]}
