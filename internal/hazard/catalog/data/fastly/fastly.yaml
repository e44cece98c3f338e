types:
  - type: [fastly_service_vcl, fastly_service_compute, fastly_domain*, fastly_tls_activation, fastly_tls_certificate,
           fastly_tls_platform_certificate, fastly_tls_subscription]
    class: traffic
  - type: [fastly_kvstore, fastly_secretstore, fastly_configstore]
    class: data
  - type: [fastly_ngwaf_workspace, fastly_ngwaf_workspace_rule, fastly_ngwaf_account_rule, fastly_ngwaf_thresholds,
           fastly_ngwaf_virtual_patches]
    class: guard
    guards: detection
  - type: [fastly_alert, fastly_integration, fastly_ngwaf_alert_*]
    class: guard
    guards: alerting
  - type: [fastly_service_acl_entries, fastly_compute_acl*]
    class: guard
    guards: restriction
  - type: fastly_tls_mutual_authentication
    class: guard
    guards: authentication
  - type: [fastly_user, fastly_service_authorization]
    class: access
  - type: [fastly_service_dictionary_items, fastly_service_dynamic_snippet_content, fastly_configstore_entries]
    class: config
  - type: fastly_custom_dashboard
    class: cosmetic

settings:
  - type: fastly_service_*
    attribute: [use_ssl, ssl_check_cert, force_ssl]
    means: encryption
    safe: on
    example: {from: true, to: false}
  - type: fastly_service_*
    attribute: backend.address
    means: destination
    example: {from: origin.example.com, to: origin.example.org}
  - type: fastly_ngwaf_workspace
    attribute: .mode
    means: detection
    order: [[block], [log], [off]]
    example: {from: block, to: off}
