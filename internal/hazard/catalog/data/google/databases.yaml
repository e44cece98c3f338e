types:
  - type: [google_spanner_instance, google_bigtable_instance, google_bigtable_table, google_alloydb_cluster, google_redis_instance,
           google_redis_cluster]
    class: data

settings:
  - type: google_redis_instance
    attribute: transit_encryption_mode
    means: encryption
    safe: on
    example: {from: SERVER_AUTHENTICATION, to: DISABLED}
  - type: google_redis_instance
    attribute: auth_enabled
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: google_spanner_database
    attribute: enable_drop_protection
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
