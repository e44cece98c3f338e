types:
  - type: [azurerm_linux_virtual_machine_scale_set, azurerm_linux_virtual_machine, azurerm_windows_virtual_machine_scale_set,
           azurerm_windows_virtual_machine, azurerm_virtual_machine_scale_set, azurerm_virtual_machine]
    class: traffic

settings:
  - type: [azurerm_linux_virtual_machine, azurerm_windows_virtual_machine]
    attribute: [.size, .user_data]
    means: machine-size
    example: {from: Standard_B2s, to: Standard_D4s_v5}
  - type: azurerm_virtual_machine
    attribute: .vm_size
    means: machine-size
    example: {from: Standard_B2s, to: Standard_D4s_v5}
