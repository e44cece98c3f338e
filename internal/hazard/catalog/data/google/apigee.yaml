types:
  - type: [google_apigee_environment, google_apigee_envgroup, google_apigee_sharedflow]
    class: traffic
  - type: [google_apigee_envgroup_attachment, google_apigee_instance_attachment, google_apigee_flowhook]
    class: traffic
    traits: [joins]
  - type: [google_apigee_developer, google_apigee_developer_app, google_apigee_api_product, google_apigee_space,
           google_apigee_env_keystore, google_apigee_env_references, google_apigee_keystores_aliases_*]
    class: access
  - type: google_apigee_environment_keyvaluemaps
    class: data
  - type: google_apigee_security_action
    class: guard
    guards: detection
  - type: [google_apigee_data_collector, google_apihub_curation, google_apihub_plugin, google_apihub_host_project_registration]
    class: config

settings:
  - type: google_apigee_target_server
    attribute: s_sl_info.enabled
    means: encryption
    safe: on
    example: {from: true, to: false}
  - type: google_apigee_target_server
    attribute: ignore_validation_errors
    means: encryption
    safe: off
    example: {from: false, to: true}
  - type: google_apigee_target_server
    attribute: [.host, .port]
    means: destination
    example: {from: a.example.com, to: b.example.com}
  - type: google_apigee_api_product
    attribute: approval_type
    means: review
    order: [[manual], [auto]]
    example: {from: manual, to: auto}
  - type: google_apigee_flowhook
    attribute: continue_on_error
    means: restriction
    safe: off
    example: {from: false, to: true}
