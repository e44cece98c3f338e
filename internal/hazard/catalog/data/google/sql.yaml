types:
  - type: google_sql_database_instance
    class: data

settings:
  - type: google_sql_database_instance
    attribute: ssl_mode
    means: encryption
    safe: on
    example: {from: ENCRYPTED_ONLY, to: ALLOW_UNENCRYPTED_AND_ENCRYPTED}
  - type: google_sql_database_instance
    attribute: [point_in_time_recovery_enabled, binary_log_enabled]
    means: backups
    safe: on
    example: {from: true, to: false}
  - type: google_sql_database_instance
    attribute: availability_type
    means: redundancy
    safe: on
    example: {from: REGIONAL, to: ZONAL}
  - type: google_sql_database_instance
    attribute: activation_policy
    means: running
    safe: on
    example: {from: ALWAYS, to: NEVER}
  - type: google_sql_database_instance
    attribute: settings.tier
    means: machine-size
    example: {from: db-f1-micro, to: db-g1-small}
