types:
  # Provider 4 has all of a zone's settings in one block, and provider 5 has a resource for each, named by its setting_id.
  - type: [cloudflare_zone_setting, cloudflare_zone_settings_override, cloudflare_zone_cache_reserve, cloudflare_zone_cache_variants,
           cloudflare_tiered_cache, cloudflare_regional_tiered_cache, cloudflare_argo, cloudflare_argo_*,
           cloudflare_url_normalization_settings, cloudflare_managed_headers, cloudflare_managed_transforms,
           cloudflare_hostname_tls_setting*, cloudflare_observatory_scheduled_test, cloudflare_web_analytics_*]
    class: config
  - type: cloudflare_custom_pages
    class: cosmetic

settings:
  - attribute: ssl
    named: ssl
    means: encryption
    order: [[strict, origin_pull], [full], [flexible], [off]]
    example: {from: strict, to: off}
  - attribute: always_use_https
    named: always_use_https
    means: encryption
    safe: on
    example: {from: "on", to: "off"}
  - attribute: [min_tls_version, min_tls]
    named: min_tls_version
    means: hardening
    order: [["1.3"], ["1.2"], ["1.1"], ["1.0"]]
    example: {from: "1.3", to: "1.0"}
  - attribute: [tls_1_3, automatic_https_rewrites, browser_check, bic, opportunistic_encryption, security_header.enabled,
                security_header.nosniff, security_header.include_subdomains, strict_transport_security.enabled,
                strict_transport_security.nosniff, strict_transport_security.include_subdomains, cache_deception_armor]
    named: [tls_1_3, automatic_https_rewrites, browser_check, opportunistic_encryption]
    means: hardening
    safe: on
    example: {from: "on", to: "off"}
  - attribute: [security_header.max_age, strict_transport_security.max_age]
    means: hardening
    safe: higher
    example: {from: 31536000, to: 300}
  - attribute: tls_client_auth
    named: tls_client_auth
    means: authentication
    safe: on
    example: {from: "on", to: "off"}
  - attribute: waf
    named: waf
    means: detection
    safe: on
    example: {from: "on", to: "off"}
  - attribute: security_level
    named: security_level
    means: hardening
    order: [[under_attack], [high], [medium], [low], [essentially_off], [off]]
    example: {from: under_attack, to: off}
  - attribute: zero_rtt
    named: "0rtt"
    means: hardening
    safe: off
    example: {from: "off", to: "on"}
  - attribute: [always_online, brotli, early_hints, http2, http3, h2_prioritization, mirage, polish, webp, fonts, rocket_loader,
                speed_brain, prefetch_preload, email_obfuscation, minify.*, autominify.*]
    named: [always_online, brotli, early_hints, http2, http3, h2_prioritization, mirage, polish, webp, fonts, rocket_loader, speed_brain,
            prefetch_preload, email_obfuscation]
    means: tuning
    example: {from: "off", to: "on"}
  - attribute: [browser_cache_ttl, edge_cache_ttl, challenge_ttl, edge_ttl.default, browser_ttl.default]
    named: [browser_cache_ttl, challenge_ttl]
    means: tuning
    example: {from: 14400, to: 3600}
  - attribute: [development_mode, cache_level, replace_insecure_js, privacy_pass]
    named: [development_mode, cache_level, replace_insecure_js, privacy_pass]
    means: unknown
    example: {from: "off", to: "on"}
  - type: [cloudflare_tiered_cache, cloudflare_regional_tiered_cache, cloudflare_argo_tiered_caching, cloudflare_argo_smart_routing,
           cloudflare_argo]
    attribute: [.value, cache_type, tiered_caching, smart_routing]
    means: tuning
    example: {from: "off", to: "on"}
  - attribute: [image_resizing, opportunistic_onion, response_buffering, sort_query_string_for_cache, respect_strong_etag, crawler_hints,
                proxy_read_timeout, origin_max_http_version]
    named: [image_resizing, opportunistic_onion, response_buffering, sort_query_string_for_cache, respect_strong_etag, crawler_hints,
            proxy_read_timeout, origin_max_http_version]
    means: tuning
    example: {from: "on", to: "off"}
  - attribute: [hotlink_protection, server_side_exclude]
    named: [hotlink_protection, server_side_exclude]
    means: restriction
    safe: on
    example: {from: "on", to: "off"}
