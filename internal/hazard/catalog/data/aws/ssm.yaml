types:
  - type: aws_ssm_parameter
    class: config
  - type: aws_ssm_parameter
    when: type
    is: SecureString
    as: aws_ssm_secure_parameter
  - type: aws_ssm_secure_parameter
    class: access
    traits: [secret]
  - type: [aws_ssm_document, aws_ssm_maintenance_window, aws_ssm_maintenance_window_target, aws_ssm_patch_group]
    class: config
  - type: [aws_ssm_association, aws_ssm_maintenance_window_task, aws_ssm_resource_data_sync, aws_ssmquicksetup_configuration_manager]
    class: config
    traits: [joins]
  - type: [aws_ssm_patch_baseline, aws_ssm_default_patch_baseline]
    class: guard
    guards: hardening

settings:
  - type: aws_ssm_maintenance_window
    attribute: .enabled
    means: running
    safe: on
    example: {from: true, to: false}
  - type: aws_ssm_*parameter
    attribute: .type
    means: encryption
    order: [[secure string], [string, string list]]
    example: {from: SecureString, to: String}
  - type: [aws_ssm_*parameter, aws_ssm_maintenance_window]
    attribute: [.tier, .schedule, .duration, cutoff]
    means: tuning
    example: {from: Standard, to: Advanced}
  - type: [aws_ssm_*parameter, aws_ssm_patch_baseline]
    attribute: [overwrite, enable_non_security, approved_patches_enable_non_security]
    means: tuning
    example: {from: false, to: true}
  - type: aws_ssm_maintenance_window_task
    attribute: cloudwatch_output_enabled
    means: logging
    safe: on
    example: {from: true, to: false}
  - type: aws_ssm_association
    attribute: apply_only_at_cron_interval
    means: unknown
    example: {from: false, to: true}
  - type: aws_ssm_patch_baseline
    attribute: approve_after_days
    means: hardening
    safe: lower
    example: {from: 7, to: 90}
  - type: aws_ssm_patch_baseline
    attribute: [approved_patches, approved_patches_compliance_level, approve_until_date]
    means: unknown
    example: {from: [KB5034441], to: []}
  - type: aws_ssm_patch_baseline
    attribute: rejected_patches
    means: hardening
    safe: fewer
    example: {from: [], to: [KB5034441]}
  - type: aws_ssm_maintenance_window
    attribute: .schedule_offset
    means: tuning
    example: {from: 1, to: 2}
