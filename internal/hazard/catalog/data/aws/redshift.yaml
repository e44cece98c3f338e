types:
  - type: [aws_redshift_cluster, aws_redshiftserverless_namespace]
    class: data
  - type: [aws_redshiftserverless_workgroup, aws_redshift_endpoint_access, aws_redshiftserverless_endpoint_access]
    class: traffic
  - type: aws_redshift_snapshot_copy
    class: guard
    guards: backups
  - type: aws_redshift_logging
    class: guard
    guards: audit
  - type: [aws_redshift_scheduled_action, aws_redshift_usage_limit, aws_redshiftserverless_usage_limit]
    class: config
  - type: aws_redshiftdata_statement
    class: config
    traits: [job]
  - type: aws_redshift_partner
    class: access

settings:
  - type: aws_redshift_cluster
    attribute: allow_version_upgrade
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: aws_redshift_cluster
    attribute: availability_zone_relocation_enabled
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: [aws_redshift_cluster, aws_redshift_snapshot_copy]
    attribute: manual_snapshot_retention_period
    means: retention-or-forever
    safe: higher
    example: {from: -1, to: 7}
  - type: [aws_redshift_logging, aws_redshiftserverless_namespace]
    attribute: log_exports
    means: audit
    safe: more
    example: {from: [connectionlog, useractivitylog], to: [connectionlog]}
  - type: aws_redshift_data_share_consumer_association
    attribute: associate_entire_account
    means: privilege
    safe: off
    example: {from: false, to: true}
