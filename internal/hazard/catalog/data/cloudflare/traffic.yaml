types:
  - type: [cloudflare_load_balancer, cloudflare_load_balancer_pool, cloudflare_custom_hostname*, cloudflare_custom_ssl,
           cloudflare_certificate_pack, cloudflare_origin_ca_certificate, cloudflare_total_tls, cloudflare_universal_ssl_setting,
           cloudflare_tunnel, cloudflare_zero_trust_tunnel_cloudflared, cloudflare_waiting_room]
    class: traffic
  - type: [cloudflare_page_rule, cloudflare_spectrum_application, cloudflare_tunnel_config, cloudflare_tunnel_route,
           cloudflare_zero_trust_tunnel_cloudflared_config, cloudflare_zero_trust_tunnel_cloudflared_route,
           cloudflare_zero_trust_tunnel_route, cloudflare_snippet*, cloudflare_cloud_connector_rules]
    class: traffic
    traits: [joins]
  - type: cloudflare_load_balancer_monitor
    class: guard
    guards: redundancy

settings:
  - type: cloudflare_spectrum_application
    attribute: .protocol
    means: exposure
    unsafe: [tcp/22, tcp/445, tcp/1433, tcp/1521, tcp/3306, tcp/3389, tcp/5432, tcp/6379, tcp/9200, tcp/27017]
    example: {from: tcp/443, to: tcp/5432}
  - type: cloudflare_load_balancer
    attribute: [default_pools, default_pool_ids, fallback_pool, fallback_pool_id]
    means: destination
    example: {from: eu-west, to: us-east}
  - type: cloudflare_load_balancer
    attribute: [.ttl, session_affinity_ttl]
    means: tuning
    example: {from: 30, to: 60}
  - type: [cloudflare_load_balancer_pool, cloudflare_*tunnel*_config]
    attribute: [origins.address, ingress.service, ingress_rule.service]
    means: destination
    example: {from: app.example.com, to: app.example.org}
  - type: cloudflare_load_balancer_pool
    attribute: origins.enabled
    means: running
    safe: on
    example: {from: true, to: false}
  - type: cloudflare_load_balancer_pool
    attribute: minimum_origins
    means: unknown
    example: {from: 1, to: 3}
  - type: cloudflare_*tunnel*_config
    attribute: no_tls_verify
    means: encryption
    safe: off
    example: {from: false, to: true}
  - type: cloudflare_page_rule
    attribute: [forwarding_url.url, resolve_override]
    means: destination
    example: {from: www.example.com, to: www.example.org}
  - type: cloudflare_page_rule
    attribute: disable_security
    means: detection
    safe: off
    example: {from: false, to: true}
  - type: cloudflare_traffic_ruleset
    attribute: [serve_stale.*, respect_strong_etags, algorithms.name, ignore_query_strings_order]
    means: tuning
    example: {from: false, to: true}
  - type: [cloudflare_traffic_ruleset, cloudflare_page_rule]
    attribute: [origin.host, host_header, host_header_override, target_url.value]
    means: destination
    example: {from: a.example.com, to: b.example.org}
  - type: cloudflare_load_balancer_pool
    attribute: .monitor
    means: redundancy
    safe: more
    example: {from: http-check, to: null}
  - type: cloudflare_waiting_room
    attribute: [custom_page_html, default_template_language]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: cloudflare_*tunnel*_config
    attribute: access.required
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: cloudflare_*tunnel*_config
    attribute: [ingress.service, ingress_rule.service]
    means: endpoint
    unsafe: ["ssh://*", "rdp://*", "tcp://*", "smb://*", bastion]
    example: {from: "http://app:8080", to: "ssh://app:22"}
  - type: cloudflare_load_balancer
    attribute: [region_pools.*, pop_pools.*, country_pools.*]
    means: destination
    example: {from: europe, to: america}
  - type: cloudflare_waiting_room
    attribute: [total_active_users, new_users_per_minute]
    means: capacity
    safe: higher
    example: {from: 10, to: 5}
  - type: cloudflare_waiting_room
    attribute: queue_all
    means: running
    safe: off
    example: {from: false, to: true}
