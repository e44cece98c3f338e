types:
  - type: mysql_database
    class: data
  - type: [mysql_user, mysql_role, mysql_grant, mysql_default_roles, mysql_user_password]
    class: access
  - type: [mysql_global_variable, mysql_rds_config, mysql_ti_config]
    class: config

settings:
  - type: [mysql_user, mysql_grant]
    attribute: tls_option
    means: encryption
    safe: on
    example: {from: SSL, to: NONE}
  - type: [mysql_user, mysql_grant]
    attribute: host
    means: scope
    unsafe: "%"
    usual: true
    example: {from: 10.0.0.%, to: "%"}
  - type: mysql_grant
    attribute: .grant
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: mysql_grant
    attribute: [database, table]
    means: allow-list
    safe: fewer
    example: {from: shop, to: "*"}
  # Queries and logins go by the name.
  - attribute: .name
    means: unknown
    example: {from: orders, to: orders_old}
