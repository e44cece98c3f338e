types:
  - type: [aws_efs_file_system, aws_fsx_*_file_system, aws_fsx_backup]
    class: data
  - type: [aws_efs_backup_policy, aws_efs_replication_configuration]
    class: guard
    guards: backups
  - type: [aws_efs_mount_target, aws_s3files_mount_target, aws_storagegateway_nfs_file_share, aws_storagegateway_smb_file_share,
           aws_storagegateway_file_system_association, aws_storagegateway_cache, aws_storagegateway_upload_buffer,
           aws_storagegateway_working_storage]
    class: traffic
  - type: aws_fsx_data_repository_association
    class: traffic
    traits: [joins]

settings:
  - type: aws_efs_backup_policy
    attribute: status
    means: backups
    safe: on
    example: {from: ENABLED, to: DISABLED}
  # It moves files to a cheaper class, and deletes none.
  - type: aws_efs_file_system
    attribute: lifecycle_policy.*
    means: tuning
    example: {from: AFTER_30_DAYS, to: AFTER_60_DAYS}
  - type: aws_efs_file_system
    attribute: replication_overwrite
    means: deletion-guard
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_fsx_*
    attribute: [daily_automatic_backup_start_time, weekly_maintenance_start_time]
    means: tuning
    example: {from: "02:00", to: "03:00"}
  - type: aws_fsx_data_repository_association
    attribute: delete_data_in_filesystem
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  # Without it, S3's own key encrypts.
  - type: [aws_storagegateway_*_file_share, aws_storagegateway_*_volume]
    attribute: kms_encrypted
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: aws_storagegateway_smb_file_share
    attribute: [smb_acl_enabled, access_based_enumeration]
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: aws_storagegateway_nfs_file_share
    attribute: squash
    means: hardening
    order: [[all squash], [root squash], [no squash]]
    example: {from: RootSquash, to: NoSquash}
  - type: aws_fsx_windows_file_system
    attribute: file_system_administrators_group
    means: administration
    safe: same
    example: {from: FSx Admins, to: Domain Users}
  - type: aws_fsx_lustre_file_system
    attribute: root_squash
    means: hardening
    safe: on
    example: {from: "365534:65534", to: null}
