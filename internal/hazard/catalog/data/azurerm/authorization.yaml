types:
  - type: azurerm_resource_group
    class: data
    traits: [container]
  - type: [azurerm_role_assignment, azurerm_role_definition]
    class: access
    traits: [grant]
  - type: azurerm_management_lock
    class: guard
    guards: deletion-guard

settings:
  - type: azurerm_*_policy_assignment
    attribute: .enforce
    means: boundary
    safe: on
    example: {from: true, to: false}
