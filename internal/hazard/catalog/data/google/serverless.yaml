types:
  - type: [google_cloud_run_v2_service, google_cloud_run_service, google_cloud_run_v2_worker_pool]
    class: traffic
    traits: [workload]
  - type: [google_cloudfunctions2_function, google_cloudfunctions_function, google_cloud_run_v2_job, google_workflows_workflow,
           google_app_engine_application, google_app_engine_application_url_dispatch_rules]
    class: traffic
  - type: google_cloud_scheduler_job
    class: config

settings:
  - type: google_cloud_run_v2_service
    attribute: invoker_iam_disabled
    means: authentication
    safe: off
    example: {from: false, to: true}
  - type: google_cloud_run_v2_service
    attribute: iap_enabled
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: google_cloud_run_v2_service
    attribute: default_uri_disabled
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: google_cloud_run_v2_service
    attribute: custom_audiences
    means: allow-list
    safe: fewer
    example: {from: [], to: ["https://example.org"]}
  - type: [google_cloud_run_v2_*, google_cloudfunctions2_function]
    attribute: [binary_authorization.use_default, binary_authorization.policy, binary_authorization_policy]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: google_cloud_run_v2_*
    attribute: breakglass_justification
    means: hardening
    safe: off
    example: {from: null, to: Urgent fix}
  - type: google_cloud_run*
    attribute: [traffic.percent, traffic.revision, traffic.revision_name, traffic.type, traffic.latest_revision, instance_splits.percent]
    means: destination
    example: {from: 100, to: 0}
  - type: google_cloud_run_v2_*
    attribute: [.client, .client_version]
    means: cosmetic
    example: {from: terraform, to: gcloud}
  - type: google_cloud_run_v2_*
    attribute: [launch_stage, cpu_idle, startup_cpu_boost, session_affinity]
    means: tuning
    example: {from: false, to: true}
  - type: [google_cloud_run_v2_service, google_cloud_run_service, google_cloudfunctions2_function]
    attribute: [max_instance_request_concurrency, container_concurrency]
    means: tuning
    example: {from: 80, to: 40}
  - type: [google_cloud_run_v2_service, google_cloudfunctions*, google_app_engine_service_network_settings]
    attribute: [ingress, ingress_settings, ingress_traffic_allowed]
    means: exposure
    unsafe: [ingress_traffic_all, allow_all, ingress_traffic_allowed_all]
    usual: true
    example: {from: INGRESS_TRAFFIC_INTERNAL_ONLY, to: INGRESS_TRAFFIC_ALL}
  # What does not leave through the network passes none of its firewalls.
  - type: [google_cloud_run_v2_*, google_cloudfunctions*]
    attribute: [vpc_access.egress, vpc_connector_egress_settings, direct_vpc_egress]
    means: restriction
    order: [[ALL_TRAFFIC, VPC_EGRESS_ALL_TRAFFIC], [PRIVATE_RANGES_ONLY, VPC_EGRESS_PRIVATE_RANGES_ONLY]]
    example: {from: ALL_TRAFFIC, to: PRIVATE_RANGES_ONLY}
  - type: google_cloudfunctions*
    attribute: [source_archive_object, storage_source.object, storage_source.generation]
    means: release
    example: {from: shop-14.zip, to: shop-15.zip}
  - type: [google_cloudfunctions_function, google_app_engine_*_app_version]
    attribute: [https_trigger_security_level, security_level]
    means: encryption
    order: [[SECURE_ALWAYS], [SECURE_OPTIONAL, SECURE_DEFAULT, SECURE_NEVER]]
    example: {from: SECURE_ALWAYS, to: SECURE_OPTIONAL}
  - type: google_cloudfunctions2_function
    attribute: event_trigger.retry_policy
    means: redundancy
    order: [[RETRY_POLICY_RETRY], [RETRY_POLICY_DO_NOT_RETRY, RETRY_POLICY_UNSPECIFIED]]
    example: {from: RETRY_POLICY_RETRY, to: RETRY_POLICY_DO_NOT_RETRY}
  - type: google_cloudfunctions_function
    attribute: failure_policy.retry
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: google_cloud_scheduler_job
    attribute: paused
    means: running
    safe: off
    example: {from: false, to: true}
  - type: google_cloud_scheduler_job
    attribute: [http_target.uri, pubsub_target.topic_name]
    means: recipient
    example: {from: "https://shop.example.com/run", to: "https://example.org/run"}
  - type: google_workflows_workflow
    attribute: call_log_level
    means: logging
    order: [[LOG_ALL_CALLS], [LOG_ERRORS_ONLY], [LOG_NONE]]
    example: {from: LOG_ALL_CALLS, to: LOG_NONE}
  - type: google_app_engine_*_app_version
    attribute: login
    means: authentication
    order: [[LOGIN_ADMIN], [LOGIN_REQUIRED], [LOGIN_OPTIONAL]]
    example: {from: LOGIN_ADMIN, to: LOGIN_OPTIONAL}
  - type: [google_app_engine_application, google_app_engine_flexible_app_version]
    attribute: serving_status
    means: running
    order: [[SERVING], [STOPPED, USER_DISABLED]]
    example: {from: SERVING, to: STOPPED}
  - type: google_app_engine_*_app_version
    attribute: delete_service_on_destroy
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: google_app_engine_service_split_traffic
    attribute: allocations.*
    means: destination
    example: {from: 1, to: 0.5}
  - key: run.googleapis.com/ingress
    means: exposure
    unsafe: all
    usual: true
    example: {from: internal, to: all}
  - type: google_cloud_run_v2_job
    attribute: template.parallelism
    means: tuning
    example: {from: 2, to: 4}
  - type: google_cloud_run_v2_service
    attribute: template.revision
    means: tuning
    example: {from: shop-v41, to: shop-v42}
