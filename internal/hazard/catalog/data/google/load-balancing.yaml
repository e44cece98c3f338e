types:
  - type: [google_compute_region_backend_service, google_compute_region_url_map, google_compute_region_health_check,
           google_compute_region_network_endpoint_group, google_compute_backend_service, google_compute_url_map,
           google_compute_health_check, google_compute_network_endpoint_group, google_compute_global_forwarding_rule,
           google_compute_forwarding_rule, google_compute_backend_bucket, google_compute_global_network_endpoint_group,
           google_compute_http_health_check, google_compute_https_health_check, google_compute_region_composite_health_check,
           google_compute_region_health_source, google_compute_region_health_aggregation_policy,
           google_certificate_manager_dns_authorization]
    class: traffic
  - type: [google_compute_region_ssl_policy, google_compute_ssl_policy]
    class: guard
    guards: hardening

settings:
  - type: [google_compute_*backend_service, google_compute_*backend_bucket]
    attribute: [security_policy, edge_security_policy]
    means: detection
    safe: on
    example: {from: edge, to: null}
  - type: [google_compute_*backend_service, google_app_engine_application]
    attribute: iap.enabled
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: google_compute_*backend_service
    attribute: health_checks
    means: redundancy
    safe: more
    example: {from: [shop-http], to: []}
  - type: [google_compute_*backend_service, google_compute_*url_map, google_compute_*forwarding_rule]
    attribute: [default_service, path_rule.service, route_rules.service, backend.group, .target, .backend_service,
                weighted_backend_services.backend_service]
    means: destination
    example: {from: shop-blue, to: shop-green}
  - type: [google_compute_*backend_service, google_compute_*url_map]
    attribute: [capacity_scaler, weighted_backend_services.weight]
    means: destination
    example: {from: 100, to: 0}
  - type: [google_compute_*target_*proxy, google_compute_backend_bucket, google_compute_*url_map]
    attribute: [.url_map, .backend_service, .bucket_name, host_redirect]
    means: destination
    example: {from: shop-blue, to: shop-green}
  - type: google_compute_*forwarding_rule
    attribute: load_balancing_scheme
    means: endpoint
    order: [[INTERNAL, INTERNAL_MANAGED, INTERNAL_SELF_MANAGED], [EXTERNAL, EXTERNAL_MANAGED]]
    example: {from: INTERNAL, to: EXTERNAL}
  - type: google_compute_*forwarding_rule
    attribute: source_ip_ranges
    means: fence
    safe: narrower
    example: {from: [203.0.113.0/24], to: []}
  - type: google_compute_*forwarding_rule
    attribute: [all_ports, allow_global_access, allow_psc_global_access]
    means: allow-list
    safe: off
    example: {from: false, to: true}
  # This mode caches private answers too, and serves them to others.
  - type: [google_compute_*, google_network_services_edge_cache_service]
    attribute: cache_mode
    means: restriction
    unsafe: [force_cache_all]
    example: {from: CACHE_ALL_STATIC, to: FORCE_CACHE_ALL}
  - type: [google_compute_*backend_service, google_compute_*backend_bucket]
    attribute: [cdn_policy.client_ttl, cdn_policy.default_ttl, cdn_policy.max_ttl, cdn_policy.serve_while_stale,
                negative_caching_policy.*, affinity_cookie_ttl_sec, connection_draining_timeout_sec]
    means: tuning
    example: {from: 300, to: 600}
  - type: [google_compute_*backend_service, google_compute_*backend_bucket, google_compute_*target_*proxy]
    attribute: [negative_caching, request_coalescing]
    means: tuning
    example: {from: false, to: true}
  - type: [google_compute_*backend_service, google_compute_*target_https_proxy]
    attribute: [locality_lb_policy, quic_override]
    means: tuning
    example: {from: NONE, to: ENABLE}
  - type: google_compute_*backend_service
    attribute: [backend.failover, disable_connection_drain_on_failover, connection_persistence_on_unhealthy_backends]
    means: unknown
    example: {from: false, to: true}
  - type: google_compute_*url_map
    attribute: https_redirect
    means: encryption
    safe: on
    example: {from: true, to: false}
  - type: google_compute_*url_map
    attribute: .test.*
    means: cosmetic
    example: {from: /cart, to: /basket}
  - type: google_compute_*url_map
    attribute: fault_injection_policy.*
    means: unknown
    example: {from: 1, to: 30}
  - type: google_compute_*target_*proxy
    attribute: ssl_policy
    means: hardening
    safe: on
    example: {from: modern, to: null}
  - type: google_compute_*target_*proxy
    attribute: server_tls_policy
    means: authentication
    safe: on
    example: {from: mutual-tls, to: null}
  - type: google_compute_*target_*proxy
    attribute: tls_early_data
    means: hardening
    order: [[DISABLED], [STRICT], [PERMISSIVE], [UNRESTRICTED]]
    example: {from: DISABLED, to: UNRESTRICTED}
  - type: google_compute_*ssl_policy
    attribute: profile
    means: hardening
    order: [[RESTRICTED, FIPS_202205], [MODERN], [COMPATIBLE]]
    example: {from: RESTRICTED, to: COMPATIBLE}
  - type: google_compute_*ssl_policy
    attribute: min_tls_version
    means: hardening
    order: [[TLS_1_3], [TLS_1_2], [TLS_1_1], [TLS_1_0]]
    example: {from: TLS_1_3, to: TLS_1_0}
  - type: google_network_services_edge_cache_service
    attribute: signed_request_mode
    means: authentication
    order: [[REQUIRE_SIGNATURES, REQUIRE_TOKENS], [DISABLED]]
    example: {from: REQUIRE_SIGNATURES, to: DISABLED}
  - type: [google_compute_*health_check, google_cloud_run_v2_service, google_cloud_run_v2_job, google_cloud_run_service]
    ends: [unhealthy threshold, failure threshold]
    means: tuning
    example: {at: google_compute_health_check.unhealthy_threshold, from: 2, to: 3}
  - type: [google_compute_backend_service, google_compute_region_backend_service]
    attribute: [.session_affinity, consecutive_errors, consecutive_gateway_failure, success_rate_request_volume,
                success_rate_stdev_factor, base_ejection_time.nanos, interval.nanos, ttl.nanos, log_config.optional_mode,
                log_config.optional_fields]
    means: tuning
    example: {from: NONE, to: CLIENT_IP}
