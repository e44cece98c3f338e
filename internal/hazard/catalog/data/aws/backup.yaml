types:
  - type: [aws_backup_vault, aws_glacier_vault]
    class: data
  - type: [aws_backup_plan, aws_backup_selection]
    class: guard
    guards: backups
  - type: aws_backup_vault_lock_configuration
    class: guard
    guards: deletion-guard

settings:
  - type: aws_backup_plan
    attribute: enable_continuous_backup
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
    example: {from: one, to: null}
  - type: aws_backup_vault_lock_configuration
    attribute: min_retention_days
    means: retention
    safe: higher
    example: {from: 30, to: 7}
