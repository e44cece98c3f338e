types:
  - type: [azurerm_frontdoor, azurerm_cdn_profile, azurerm_cdn_frontdoor_profile, azurerm_cdn_frontdoor_origin_group,
           azurerm_traffic_manager_profile, azurerm_frontdoor_custom_https_configuration]
    class: traffic
  - type: [azurerm_cdn_frontdoor_rule, azurerm_cdn_frontdoor_origin, azurerm_frontdoor_rules_engine, azurerm_traffic_manager_*_endpoint]
    class: traffic
    traits: [joins]
  - type: [azurerm_web_application_firewall_policy, azurerm_cdn_frontdoor_firewall_policy, azurerm_frontdoor_firewall_policy,
           azurerm_cdn_frontdoor_security_policy]
    class: guard
    guards: detection

settings:
  - type: [azurerm_web_application_firewall_policy, azurerm_*frontdoor_firewall_policy, azurerm_application_gateway]
    attribute: [policy_settings.enabled, waf_configuration.enabled, .enabled, request_body_check, request_body_check_enabled,
                request_body_enforcement]
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: [azurerm_web_application_firewall_policy, azurerm_*frontdoor_firewall_policy, azurerm_application_gateway]
    attribute: [policy_settings.mode, .mode, firewall_mode]
    means: detection
    safe: on
    example: {from: Prevention, to: Detection}
  - type: [azurerm_web_application_firewall_policy, azurerm_*frontdoor_firewall_policy]
    attribute: [custom_rules.name, custom_rule.name]
    means: block-list
    safe: more
    example: {from: BlockScanners, to: null}
  - type: [azurerm_web_application_firewall_policy, azurerm_*frontdoor_firewall_policy]
    attribute: [managed_rule_set.type, managed_rule.type]
    means: detection
    safe: more
    example: {from: Microsoft_BotManagerRuleSet, to: null}
  - type: [azurerm_web_application_firewall_policy, azurerm_*frontdoor_firewall_policy]
    attribute: rate_limit_threshold
    means: restriction
    safe: lower
    example: {from: 100, to: 10000}
  - type: [azurerm_web_application_firewall_policy, azurerm_*frontdoor_firewall_policy]
    attribute: [log_scrubbing.enabled, log_scrubbing.rule.enabled, scrubbing_rule.enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  # A new override may turn a rule off, and a new rule that is on may be one that allows.
  - type: [azurerm_web_application_firewall_policy, azurerm_*frontdoor_firewall_policy]
    attribute: [rule_group_override.rule.enabled, override.rule.enabled, custom_rules.enabled, custom_rule.enabled]
    means: detection
    unsafe: "false"
    example: {from: true, to: false}
  - type: azurerm_*frontdoor_firewall_policy
    attribute: custom_block_response_body
    means: cosmetic
    example: {from: QmxvY2tlZA==, to: RGVuaWVk}
  - type: [azurerm_application_gateway, azurerm_frontdoor]
    attribute: [firewall_policy_id, web_application_firewall_policy_link_id]
    means: detection
    safe: on
    example: {from: /firewallPolicies/edge, to: null}
  - type: azurerm_application_gateway
    attribute: [disabled_rule_group.rule_group_name, disabled_rule_group.rules, exclusion.match_variable]
    means: detection
    safe: fewer
    example: {from: null, to: REQUEST-942-APPLICATION-ATTACK-SQLI}
  - type: azurerm_application_gateway
    attribute: [sku.tier, sku.name]
    means: detection
    order: [[WAF_v2, WAF], [Standard_v2, Standard, Basic]]
    example: {from: WAF_v2, to: Standard_v2}
  - type: azurerm_application_gateway
    attribute: ssl_policy.policy_name
    means: hardening
    order:
      - [AppGwSslPolicy20220101S]
      - [AppGwSslPolicy20220101]
      - [AppGwSslPolicy20170401S]
      - [AppGwSslPolicy20170401]
      - [AppGwSslPolicy20150501]
    example: {from: AppGwSslPolicy20220101S, to: AppGwSslPolicy20150501}
  - type: azurerm_application_gateway
    attribute: disabled_protocols
    means: hardening
    safe: more
    example: {from: [TLSv1_0, TLSv1_1], to: [TLSv1_1]}
  - type: azurerm_application_gateway
    attribute: [backend_address_pool.fqdns, backend_address_pool.ip_addresses, backend_address_pool_name,
                default_backend_address_pool_name, backend_http_settings.port, redirect_configuration.target_url]
    means: destination
    example: {from: blue, to: green}
  - type: azurerm_application_gateway
    attribute: [cookie_based_affinity, affinity_cookie_name]
    means: tuning
    example: {from: Disabled, to: Enabled}
  - type: azurerm_application_gateway
    attribute: [request_buffering_enabled, response_buffering_enabled, connection_draining.enabled]
    means: tuning
    example: {from: false, to: true}
  - type: azurerm_application_gateway
    attribute: [force_firewall_policy_association, require_sni]
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_cdn_frontdoor_security_policy
    attribute: cdn_frontdoor_domain_id
    means: detection
    safe: more
    example: {from: /customDomains/shop, to: null}
  - type: [azurerm_traffic_manager_*_endpoint, azurerm_cdn_frontdoor_origin]
    attribute: .enabled
    means: destination
    example: {from: true, to: false}
  - type: [azurerm_traffic_manager_*_endpoint, azurerm_cdn_frontdoor_origin]
    attribute: [.weight, .priority]
    means: destination
    example: {from: 100, to: 1}
  - type: [azurerm_traffic_manager_*_endpoint, azurerm_cdn_frontdoor_origin, azurerm_cdn_frontdoor_route]
    attribute: [.host_name, .target, .target_resource_id, .cdn_frontdoor_origin_group_id, .cdn_frontdoor_origin_path]
    means: destination
    example: {from: blue.example.com, to: green.example.com}
  - type: azurerm_traffic_manager_*_endpoint
    attribute: always_serve_enabled
    means: redundancy
    safe: off
    example: {from: false, to: true}
  - type: azurerm_traffic_manager_profile
    attribute: profile_status
    means: running
    safe: on
    example: {from: Enabled, to: Disabled}
  - type: azurerm_traffic_manager_profile
    attribute: traffic_routing_method
    means: destination
    example: {from: Priority, to: Weighted}
  - type: azurerm_traffic_manager_profile
    attribute: [dns_config.ttl, tolerated_number_of_failures]
    means: tuning
    example: {from: 60, to: 30}
  - attribute: [traffic_view_enabled, session_affinity_enabled]
    means: tuning
    example: {from: false, to: true}
  - type: azurerm_cdn_frontdoor_origin
    attribute: certificate_name_check_enabled
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: azurerm_cdn_frontdoor_origin_group
    attribute: [sample_size, successful_samples_required]
    means: tuning
    example: {from: 4, to: 3}
  - type: [azurerm_cdn_frontdoor_route, azurerm_cdn_frontdoor_rule, azurerm_frontdoor]
    attribute: forwarding_protocol
    means: encryption
    order: [[HttpsOnly], [MatchRequest], [HttpOnly]]
    example: {from: HttpsOnly, to: HttpOnly}
  - type: azurerm_cdn_endpoint
    attribute: is_http_allowed
    means: encryption
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: azurerm_frontdoor
    attribute: [backend.enabled, routing_rule.enabled]
    means: running
    safe: on
    example: {from: true, to: false}
  - type: azurerm_cdn_frontdoor_origin
    attribute: private_link.request_message
    means: cosmetic
    example: {from: Please approve, to: For the shop}
  - type: azurerm_cdn_frontdoor_origin_group
    attribute: health_probe.request_type
    means: tuning
    example: {from: HEAD, to: GET}
