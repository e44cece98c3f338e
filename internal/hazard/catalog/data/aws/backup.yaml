types:
  - type: [aws_backup_vault, aws_glacier_vault]
    class: data
  - type: [aws_backup_plan, aws_backup_selection]
    class: guard
    guards: backups
  - type: aws_backup_vault_lock_configuration
    class: guard
    guards: deletion-guard
  - type: aws_backup_vault_notifications
    class: guard
    guards: alerting
  # These check backups, and make none.
  - type: [aws_backup_framework, aws_backup_report_plan, aws_backup_restore_testing_plan, aws_backup_restore_testing_selection]
    class: guard
    guards: hardening
  - type: aws_rbin_rule
    class: guard
    guards: versioning

settings:
  - type: [aws_backup_plan, aws_backup_region_settings]
    attribute: [enable_continuous_backup, resource_type_opt_in_preference.*]
    means: backups
    safe: on
    example: {from: true, to: false}
  - type: aws_backup_vault_lock_configuration
    attribute: min_retention_days
    means: deletion-guard
    safe: on
    example: {from: 7, to: 0}
  - type: aws_backup_vault_lock_configuration
    attribute: changeable_for_days
    means: lock
    safe: off
    example: {from: null, to: 3}
  - type: aws_backup_plan
    attribute: lifecycle.delete_after
    means: retention-or-forever
    safe: higher
    example: {from: 0, to: 7}
  - type: aws_backup_plan
    attribute: rule.rule_name
    means: part
    safe: on
    example: {from: daily, to: null}
  - type: aws_backup_vault_lock_configuration
    attribute: min_retention_days
    means: retention
    safe: higher
    example: {from: 30, to: 7}
  - type: aws_backup_plan
    attribute: [start_window, completion_window, cold_storage_after]
    means: tuning
    example: {from: 60, to: 120}
  - type: aws_backup_plan
    attribute: copy_action.destination_vault_arn
    means: backups
    safe: on
    example: {from: "arn:aws:backup:eu-west-1:111122223333:backup-vault:copies", to: null}
  - type: aws_backup_plan
    attribute: target_vault_name
    means: recipient
    example: {from: main, to: other}
  - type: aws_backup_selection
    attribute: .resources
    means: backups
    safe: more
    example: {from: ["arn:aws:rds:*", "arn:aws:s3:::*"], to: ["arn:aws:rds:*"]}
  - type: aws_backup_selection
    attribute: not_resources
    means: backups
    safe: fewer
    example: {from: [], to: ["arn:aws:rds:*"]}
  - type: aws_backup_vault_notifications
    attribute: backup_vault_events
    means: alerting
    safe: more
    example: {from: [BACKUP_JOB_FAILED], to: []}
  - type: aws_glacier_vault_lock
    attribute: complete_lock
    means: lock
    safe: off
    example: {from: false, to: true}
  - type: aws_backup_plan
    attribute: recovery_point_tags.*
    means: cosmetic
    example: {from: daily, to: nightly}
