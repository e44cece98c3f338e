types:
  - type: [aws_guardduty_detector_feature, aws_guardduty_detector, aws_securityhub_account, aws_securityhub_standards_subscription,
           aws_macie2_account, aws_inspector2_enabler, aws_accessanalyzer_analyzer, aws_guardduty_organization_configuration,
           aws_guardduty_organization_configuration_feature, aws_guardduty_threatintelset, aws_guardduty_malware_protection_plan,
           aws_guardduty_member, aws_guardduty_invite_accepter, aws_securityhub_account_v2, aws_securityhub_organization_configuration,
           aws_securityhub_configuration_policy, aws_securityhub_configuration_policy_association, aws_securityhub_member,
           aws_securityhub_invite_accepter, aws_securityhub_finding_aggregator, aws_securityhub_aggregator_v2,
           aws_securityhub_product_subscription, aws_inspector2_organization_configuration, aws_inspector2_member_association,
           aws_macie2_organization_configuration, aws_macie2_member, aws_macie2_classification_job, aws_macie2_custom_data_identifier,
           aws_detective_graph, aws_detective_member, aws_detective_organization_configuration, aws_inspector_assessment_target,
           aws_inspector_assessment_template]
    class: guard
    guards: detection
  # GuardDuty makes no findings about the addresses of an IP set.
  - type: [aws_accessanalyzer_archive_rule, aws_guardduty_ipset]
    class: guard
    guards: detection
    traits: [excludes]
  # Whether one hides findings depends on its action.
  - type: [aws_guardduty_filter, aws_inspector2_filter, aws_macie2_findings_filter, aws_securityhub_automation_rule,
           aws_securityhub_automation_rule_v2]
    class: guard
    guards: restriction
  - type: [aws_securityhub_standards_control, aws_securityhub_standards_control_association]
    class: guard
    guards: hardening
  - type: aws_guardduty_publishing_destination
    class: guard
    guards: logging
  - type: [aws_securitylake_subscriber, aws_securitylake_subscriber_notification]
    class: access
  - type: aws_securityhub_insight
    class: cosmetic
  - type: [aws_securityhub_action_target, aws_inspector_resource_group]
    class: config

settings:
  - type: [aws_guardduty_detector, aws_inspector2_organization_configuration, aws_guardduty_threatintelset, aws_securityhub_account,
           aws_securityhub_configuration_policy]
    attribute: [enable, auto_enable.*, activate, enable_default_standards, service_enabled]
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: [aws_guardduty_detector_feature, aws_macie2_account]
    attribute: status
    means: detection
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_inspector2_enabler
    attribute: resource_types
    means: detection
    safe: on
    example: {from: [EC2, ECR], to: [EC2]}
  - type: [aws_guardduty_organization_configuration, aws_securityhub_organization_configuration, aws_macie2_organization_configuration,
           aws_detective_organization_configuration]
    attribute: [auto_enable, audit_logs.enable]
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: aws_guardduty_organization_configuration*
    attribute: auto_enable_organization_members
    means: detection
    order: [[all], [new], [none]]
    example: {from: ALL, to: NONE}
  - type: aws_guardduty_organization_configuration_feature
    attribute: auto_enable
    means: detection
    order: [[all], [new], [none]]
    example: {from: ALL, to: NEW}
  - type: aws_guardduty_ipset
    attribute: activate
    means: detection
    safe: off
    example: {from: false, to: true}
  - type: [aws_guardduty_filter, aws_macie2_findings_filter, aws_inspector2_filter]
    attribute: .action
    means: detection
    unsafe: [archive, suppress]
    example: {from: NOOP, to: ARCHIVE}
  - type: [aws_guardduty_detector, aws_macie2_account]
    attribute: finding_publishing_frequency
    means: alerting
    order: [[fifteen minutes], [one hour], [six hours]]
    example: {from: FIFTEEN_MINUTES, to: SIX_HOURS}
  - type: aws_securityhub_account
    attribute: auto_enable_controls
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: aws_securityhub_standards_control*
    attribute: [control_status, association_status]
    means: hardening
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_macie2_classification_job
    attribute: job_status
    means: detection
    order: [[running], [user paused, cancelled]]
    example: {from: RUNNING, to: USER_PAUSED}
