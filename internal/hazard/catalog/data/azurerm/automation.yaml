types:
  - type: azurerm_automation_account
    class: data
    traits: [container]
  - type: [azurerm_automation_module, azurerm_automation_powershell72_module, azurerm_automation_python3_package,
           azurerm_automation_runtime_environment*, azurerm_automation_variable_*, azurerm_automation_dsc_nodeconfiguration,
           azurerm_automation_connection_type]
    class: config
  - type: [azurerm_automation_runbook, azurerm_automation_source_control, azurerm_automation_watcher, azurerm_automation_job_schedule]
    class: config
    traits: [joins]
  - type: azurerm_automation_hybrid_runbook_worker_group
    class: traffic

settings:
  - type: azurerm_automation_variable_*
    attribute: .value
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_automation_runbook
    attribute: [log_progress, log_verbose]
    means: tuning
    example: {from: false, to: true}
