types:
  - type: [azurerm_servicebus_namespace, azurerm_eventhub_namespace]
    class: data

settings:
  - type: azurerm_data_factory_trigger_*
    attribute: activated
    means: running
    safe: on
    example: {from: true, to: false}
