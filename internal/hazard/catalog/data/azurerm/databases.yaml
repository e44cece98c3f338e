types:
  - type: [azurerm_mssql_server, azurerm_sql_server, azurerm_mariadb_server, azurerm_mysql_flexible_server, azurerm_mysql_server,
           azurerm_postgresql_flexible_server, azurerm_postgresql_server, azurerm_mssql_managed_instance, azurerm_cosmosdb_account,
           azurerm_cosmosdb_*_collection, azurerm_cosmosdb_*_table, azurerm_cosmosdb_*_keyspace, azurerm_redis_cache]
    class: data
  - type: [azurerm_mssql_server_extended_auditing_policy, azurerm_mssql_database_extended_auditing_policy]
    class: guard
    guards: audit
  - type: azurerm_mssql_server_security_alert_policy
    class: guard
    guards: detection

settings:
  - type: azurerm_mssql_*_extended_auditing_policy
    attribute: [enabled, log_monitoring_enabled]
    means: audit
    safe: on
    example: {from: true, to: false}
  - type: azurerm_mssql_*
    attribute: threat_detection_policy.state
    means: detection
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: azurerm_mssql_server_security_alert_policy
    attribute: state
    means: detection
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: azurerm_redis_cache
    attribute: non_ssl_port_enabled
    means: encryption
    safe: off
    example: {from: false, to: true}
  - type: azurerm_redis_cache
    attribute: redis_configuration.authentication_enabled
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: azurerm_mssql_*
    attribute: [weekly_retention, monthly_retention, yearly_retention]
    means: retention
    safe: higher
    example: {from: P4W, to: P1W}
  - type: azurerm_*_flexible_server
    attribute: .sku_name
    means: machine-size
    example: {from: B_Standard_B1ms, to: GP_Standard_D2s_v3}
