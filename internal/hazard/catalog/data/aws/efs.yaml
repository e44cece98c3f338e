types:
  - type: [aws_efs_file_system, aws_fsx_*_file_system]
    class: data
  - type: aws_efs_backup_policy
    class: guard
    guards: backups

settings:
  - type: aws_efs_backup_policy
    attribute: status
    means: backups
    safe: on
    example: {from: ENABLED, to: DISABLED}
