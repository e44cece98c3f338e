types:
  - type: aws_wafv2_ip_set
    traits: [shielded]
  - type: [aws_wafv2_web_acl_association, aws_wafv2_web_acl, aws_shield_protection]
    class: guard
    guards: detection
  - type: aws_wafv2_web_acl_logging_configuration
    class: guard
    guards: logging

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
  - type: aws_wafv2_*
    attribute: .rule.name
    means: block-list
    safe: more
    example: {from: one, to: null}
  - type: aws_wafv2_*
    attribute: [default_action.allow, action.allow, override_action.count, action_to_use.count, action_to_use.allow]
    means: detection
    safe: fewer
    example: {from: [], to: [{}]}
