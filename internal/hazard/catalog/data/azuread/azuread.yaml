types:
  - type: azuread_*_password
    class: access
    traits: [secret, generated-secret]
  - type: azuread_directory_role_assignment
    class: access
    traits: [grant]

settings:
  - attribute: account_enabled
    means: credential
    safe: off
    example: {from: false, to: true}
