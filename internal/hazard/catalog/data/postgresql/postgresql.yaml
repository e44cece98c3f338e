types:
  # Dropping one takes along the columns of its types, if it cascades.
  - type: postgresql_extension
    class: data
  - type: [postgresql_database, postgresql_schema]
    class: data
  - type: [postgresql_role, postgresql_grant, postgresql_grant_role, postgresql_default_privileges, postgresql_user_mapping,
           postgresql_security_label]
    class: access
  - type: [postgresql_publication, postgresql_subscription, postgresql_server]
    class: traffic
    traits: [joins]
  - type: [postgresql_replication_slot, postgresql_physical_replication_slot, postgresql_function]
    class: traffic
  - type: [postgresql_grant_role, postgresql_default_privileges]
    traits: [membership]

settings:
  - ends: [roles, grant role]
    means: administration
    unsafe: ["*superuser", postgres, azure_pg_admin, pg_execute_server_program, pg_write_server_files]
    example: {at: postgresql_role.roles, from: [], to: [rds_superuser]}
  - type: postgresql_role
    attribute: [superuser, create_role]
    means: administration
    safe: off
    example: {from: false, to: true}
  - type: postgresql_role
    attribute: [create_database, replication, inherit]
    means: privilege
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: postgresql_role
    attribute: bypass_row_level_security
    means: boundary
    safe: off
    example: {from: false, to: true}
  - type: postgresql_role
    attribute: login
    means: credential
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: postgresql_role
    attribute: valid_until
    means: credential
    unsafe: infinity
    example: {from: "2027-06-01", to: infinity}
  - type: [postgresql_role, postgresql_database]
    attribute: connection_limit
    means: capacity
    safe: higher
    example: {from: 100, to: 10}
  - type: postgresql_role
    attribute: [statement_timeout, idle_in_transaction_session_timeout]
    means: tuning
    example: {from: 30000, to: 60000}
  - type: [postgresql_role, postgresql_function]
    attribute: [skip_drop_role, skip_reassign_owned, strict]
    means: unknown
    example: {from: false, to: true}
  # Clients connect by these names.
  - type: [postgresql_role, postgresql_database, postgresql_schema]
    attribute: .name
    means: unknown
    example: {from: shop, to: storefront}
  - attribute: [policy.create, policy.create_with_grant, policy.usage, policy.usage_with_grant, security_definer, all_tables]
    means: privilege
    safe: off
    example: {from: false, to: true}
  # Every role is a member of public.
  - type: [postgresql_grant, postgresql_default_privileges]
    attribute: .role
    means: privilege
    unsafe: public
    example: {from: reporting, to: public}
  # A grant that names no object is for all that the schema has.
  - type: postgresql_grant
    attribute: objects
    means: scope
    safe: narrower
    example: {from: [orders], to: []}
  - type: postgresql_database
    attribute: allow_connections
    means: serving
    safe: on
    example: {from: true, to: false}
  - type: postgresql_publication
    attribute: tables
    means: allow-list
    safe: fewer
    example: {from: [public.orders], to: [public.orders, public.users]}
  - type: [postgresql_grant, postgresql_default_privileges]
    attribute: .role
    means: scope
    unsafe: public
    example: {from: app, to: public}
  # Queries and logins go by the name.
  - attribute: .name
    means: unknown
    example: {from: orders, to: orders_old}
  - type: postgresql_role
    attribute: assume_role
    means: administration
    unsafe: ["*superuser", postgres, azure_pg_admin]
    example: {from: app, to: postgres}
  - type: [postgresql_database, postgresql_schema]
    attribute: .owner
    means: administration
    safe: same
    example: {from: app, to: reporting}
  - type: postgresql_schema
    attribute: policy.role
    means: privilege
    unsafe: public
    example: {from: app, to: public}
  - type: postgresql_server
    attribute: [options.host, options.dbname]
    means: destination
    example: {from: a.example.com, to: b.example.org}
  - type: postgresql_grant
    attribute: .columns
    means: scope
    safe: narrower
    example: {from: [id], to: []}
  # Whoever has these hands the right on to others.
  - attribute: [with_grant_option, with_admin_option]
    means: administration
    safe: off
    example: {from: false, to: true}

starts:
  - type: postgresql_extension
    attribute: .name
    is: [plpython*, plperlu, pltclu, plsh, dblink, "*_fdw", adminpack, aws_s3, aws_lambda, http, pg_net]
    means: unknown
