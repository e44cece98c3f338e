types:
  - type: [azurerm_linux_web_app, azurerm_linux_function_app, azurerm_windows_web_app, azurerm_windows_function_app,
           azurerm_app_service]
    class: traffic

settings:
  - type: azurerm_api_management_*
    attribute: subscription_required
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: azurerm_*_app
    attribute: .enabled
    means: running
    safe: on
    example: {from: true, to: false}
  - type: azurerm_logic_app_workflow
    attribute: .enabled
    means: running
    safe: on
    example: {from: true, to: false}
