types:
  - type: [cloudflare_r2_bucket, cloudflare_d1_database, cloudflare_workers_kv_namespace, cloudflare_secrets_store]
    class: data
  - type: cloudflare_queue
    class: data
    traits: [passing-data]
  - type: [cloudflare_worker_secret, cloudflare_workers_secret, cloudflare_secrets_store_secret]
    class: access
    traits: [secret]
  - type: [cloudflare_worker, cloudflare_worker_script, cloudflare_workers_script, cloudflare_workers_deployment,
           cloudflare_pages_project, cloudflare_pages_domain, cloudflare_hyperdrive_config, cloudflare_workflow]
    class: traffic
  - type: [cloudflare_worker_route, cloudflare_workers_route, cloudflare_worker_domain, cloudflare_workers_domain,
           cloudflare_workers_custom_domain, cloudflare_workers_script_subdomain, cloudflare_queue_consumer, cloudflare_r2_custom_domain,
           cloudflare_r2_managed_domain, cloudflare_r2_bucket_event_notification, cloudflare_r2_bucket_sippy]
    class: traffic
    traits: [joins]
  - type: [cloudflare_workers_kv, cloudflare_worker_cron_trigger, cloudflare_workers_cron_trigger]
    class: config
  - type: cloudflare_r2_bucket_lifecycle
    class: config
    traits: [expiry-policy]
  - type: cloudflare_r2_bucket_lock
    class: guard
    guards: deletion-guard

settings:
  - type: [cloudflare_r2_managed_domain, cloudflare_r2_custom_domain]
    attribute: .enabled
    means: exposure
    safe: off
    example: {from: false, to: true}
  - type: cloudflare_r2_bucket_lifecycle
    attribute: delete_objects_transition.condition.max_age
    means: expiry
    example: {from: 7776000, to: 86400}
  - type: cloudflare_r2_bucket_lock
    attribute: max_age_seconds
    means: deletion-guard
    safe: higher
    example: {from: 7776000, to: 86400}
  - type: cloudflare_r2_bucket_cors
    attribute: allowed.origins
    means: allow-list
    safe: fewer
    example: {from: ["https://example.com"], to: ["https://example.com", "*"]}
  - type: cloudflare_workers_script_subdomain
    attribute: [.enabled, previews_enabled]
    means: endpoint
    safe: off
    example: {from: false, to: true}
  - type: cloudflare_worker*_script
    attribute: [.content, content_sha256]
    means: release
    example: {from: 9f86d081, to: 60303ae2}
  - type: cloudflare_worker*_route
    attribute: [script, script_name]
    means: destination
    example: {from: shop, to: maintenance}
  - type: [cloudflare_worker, cloudflare_worker*_script]
    attribute: placement.mode
    means: tuning
    example: {from: "off", to: smart}
  - type: cloudflare_pages_project
    attribute: pr_comments_enabled
    means: tuning
    example: {from: true, to: false}
  - type: cloudflare_r2_bucket_lifecycle
    attribute: abort_multipart_uploads_transition.*
    means: tuning
    example: {from: 604800, to: 259200}
  - type: cloudflare_r2_bucket_lock
    attribute: rules.enabled
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
