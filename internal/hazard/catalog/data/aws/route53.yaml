types:
  - type: aws_route53_zone
    class: traffic
    traits: [dns-zone]
  - type: aws_route53_record
    class: traffic
    traits: [dns-record]
  - type: aws_route53_*
    traits: [global]
  - type: [aws_route53_query_log, aws_route53_resolver_query_log_config]
    class: guard
    guards: logging
  - type: [aws_route53_delegation_set, aws_route53_health_check, aws_route53_cidr_collection, aws_route53_cidr_location,
           aws_route53_traffic_policy, aws_route53domains_delegation_signer_record, aws_route53recoverycontrolconfig_cluster,
           aws_route53recoverycontrolconfig_control_panel, aws_service_discovery_*_namespace, aws_arcregionswitch_plan]
    class: traffic
  - type: [aws_route53_records_exclusive, aws_route53_resolver_rule, aws_route53_resolver_rule_association,
           aws_route53_zone_association, aws_route53profiles_association, aws_route53profiles_resource_association]
    class: traffic
    traits: [joins]
  - type: [aws_route53_resolver_firewall_rule, aws_route53_resolver_firewall_rule_group,
           aws_route53_resolver_firewall_rule_group_association, aws_route53_resolver_firewall_domain_list]
    class: guard
    guards: detection
  - type: aws_route53_key_signing_key
    class: guard
    guards: hardening
  - type: aws_route53recoverycontrolconfig_safety_rule
    class: guard
    guards: restriction
  - type: aws_route53recoveryreadiness_*
    class: config

settings:
  - type: aws_route53_hosted_zone_dnssec
    attribute: signing_status
    means: hardening
    safe: on
    example: {from: SIGNING, to: NOT_SIGNING}
  - type: aws_route53domains_registered_domain
    attribute: [transfer_lock, auto_renew]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: [aws_route53_record, aws_route53_health_check]
    attribute: [allow_overwrite, measure_latency]
    means: tuning
    example: {from: false, to: true}
  - type: aws_route53_record
    attribute: evaluate_target_health
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: aws_route53_record
    attribute: health_check_id
    means: redundancy
    safe: on
    example: {from: abcdef11-2222, to: null}
  # A check that is disabled counts as healthy.
  - type: aws_route53_health_check
    attribute: .disabled
    means: redundancy
    safe: off
    example: {from: false, to: true}
  - type: aws_route53_health_check
    attribute: reference_name
    means: cosmetic
    example: {from: web, to: shop}
  - type: aws_route53_resolver_firewall_config
    attribute: firewall_fail_open
    means: hardening
    safe: off
    example: {from: DISABLED, to: ENABLED}
  - type: aws_route53_resolver_firewall_rule_group_association
    attribute: mutation_protection
    means: hardening
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_route53_resolver_rule
    attribute: target_ip.ip
    means: destination
    example: {from: 10.0.0.2, to: 10.1.0.2}
  - type: aws_route53domains_*domain
    attribute: [admin_privacy, tech_privacy, billing_privacy, registrant_privacy]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: aws_route53domains_domain
    attribute: transfer_lock
    means: hardening
    safe: on
    example: {from: true, to: false}
