types:
  - type: [azurerm_api_management, azurerm_api_management_api, azurerm_api_management_backend, azurerm_api_management_redis_cache,
           azurerm_api_management_workspace, azurerm_api_management_gateway_host_name_configuration]
    class: traffic
  - type: [azurerm_api_management_subscription, azurerm_api_management_product, azurerm_api_management_product_api,
           azurerm_api_management_authorization_server, azurerm_api_management_openid_connect_provider,
           azurerm_api_management_gateway_certificate_authority]
    class: access
  - type: [azurerm_api_management_api_schema, azurerm_api_management_global_schema, azurerm_api_management_named_value,
           azurerm_api_management_workspace_named_value, azurerm_api_management_api_version_set,
           azurerm_api_management_workspace_api_version_set]
    class: config
  - type: azurerm_api_management_logger
    class: guard
    guards: logging
  - type: azurerm_api_management_notification_recipient_*
    class: guard
    guards: alerting
  - type: [azurerm_api_management_tag, azurerm_api_management_*_tag]
    class: cosmetic

settings:
  - type: azurerm_api_management_*
    attribute: subscription_required
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: azurerm_api_management
    attribute: [triple_des_ciphers_enabled, tls_rsa_with_aes128_gcm_sha256_ciphers_enabled,
                tls_rsa_with_aes256_gcm_sha384_ciphers_enabled, tenant_access.enabled, sign_up.enabled]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azurerm_api_management
    attribute: sign_in.enabled
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: azurerm_api_management
    attribute: gateway_disabled
    means: running
    safe: off
    example: {from: false, to: true}
  - type: azurerm_api_management
    attribute: virtual_network_type
    means: endpoint
    order: [[Internal], [External, None]]
    example: {from: Internal, to: External}
  - type: azurerm_api_management
    attribute: [publisher_name, terms_of_service.text]
    means: cosmetic
    example: {from: Shop, to: Shop Ltd}
  - type: [azurerm_api_management, azurerm_api_management_custom_domain]
    attribute: default_ssl_binding
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_api_management_api
    attribute: [contact.*, license.*]
    means: cosmetic
    example: {from: Platform team, to: Shop team}
  - type: azurerm_api_management_api
    attribute: .protocols
    means: encryption
    unsafe: [http, ws]
    example: {from: [https], to: [https, http]}
  - type: azurerm_api_management_api
    attribute: [oauth2_authorization.authorization_server_name, openid_authentication.openid_provider_name]
    means: unknown
    example: {from: entra, to: null}
  - type: [azurerm_api_management_api, azurerm_api_management_backend]
    attribute: [.service_url, .url]
    means: destination
    example: {from: "https://blue.example.com", to: "https://green.example.com"}
  - type: [azurerm_api_management_api, azurerm_api_management_backend]
    attribute: [.service_url, .url]
    means: encryption
    order: [[https], [http]]
    example: {from: "https://api.example.com", to: "http://api.example.com"}
  - type: azurerm_api_management_product
    attribute: published
    means: allow-list
    safe: off
    example: {from: false, to: true}
  - type: azurerm_api_management_subscription
    attribute: allow_tracing
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azurerm_api_management_subscription
    attribute: .state
    means: credential
    order: [[suspended, cancelled, rejected, expired], [active]]
    example: {from: suspended, to: active}
  - type: azurerm_api_management_product
    attribute: .terms
    means: cosmetic
    example: {from: Fair use, to: Fair use only}
