types:
  - type: tailscale_acl
    class: access
    traits: [grant]
  - type: [tailscale_tailnet_key, tailscale_oauth_client]
    class: access
    traits: [secret, generated-secret]
  - type: [tailscale_device_authorization, tailscale_device_key, tailscale_device_tags, tailscale_federated_identity,
           tailscale_tailnet_settings]
    class: access
  - type: [tailscale_device_subnet_routes, tailscale_dns_configuration, tailscale_dns_nameservers, tailscale_dns_split_nameservers,
           tailscale_webhook, tailscale_service]
    class: traffic
    traits: [joins]
  - type: tailscale_logstream_configuration
    class: guard
    guards: logging
    traits: [joins]
  - type: tailscale_posture_integration
    class: guard
    guards: restriction
  - type: [tailscale_contacts, tailscale_dns_preferences, tailscale_dns_search_paths, tailscale_aws_external_id]
    class: config
  - type: [tailscale_device_key, tailscale_device_tags, tailscale_device_authorization]
    traits: [membership]

settings:
  # A tag is an identity, to which the policy gives rights.
  - attribute: .tags
    means: privilege
    safe: fewer
    example: {from: ["tag:ci"], to: ["tag:ci", "tag:prod"]}
  - type: tailscale_tailnet_key
    attribute: [reusable, preauthorized]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: tailscale_tailnet_key
    attribute: ephemeral
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: [tailscale_tailnet_key, tailscale_tailnet_settings]
    attribute: [expiry, devices_key_duration_days]
    means: hardening
    safe: lower
    example: {from: 30, to: 180}
  - type: tailscale_device_key
    attribute: key_expiry_disabled
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: tailscale_device_authorization
    attribute: authorized
    means: credential
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: tailscale_device_subnet_routes
    attribute: routes
    means: allow-list
    safe: fewer
    example: {from: [10.0.1.0/24], to: [10.0.1.0/24, 10.8.0.0/16]}
  - type: tailscale_tailnet_settings
    attribute: [devices_approval_on, users_approval_on]
    means: review
    safe: on
    example: {from: true, to: false}
  - type: tailscale_tailnet_settings
    attribute: [devices_auto_updates_on, posture_identity_collection_on, acls_externally_managed_on]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: tailscale_tailnet_settings
    attribute: users_role_allowed_to_join_external_tailnet
    means: privilege
    order: [[none], [admin], [member]]
    example: {from: none, to: member}
  - type: tailscale_tailnet_settings
    attribute: https_enabled
    means: unknown
    example: {from: false, to: true}
  - type: tailscale_dns_*
    attribute: [nameservers, nameservers.address]
    means: destination
    example: {from: [10.0.0.2], to: [198.51.100.53]}
  - type: [tailscale_logstream_configuration, tailscale_contacts]
    attribute: [.url, s3_bucket, gcs_bucket, email]
    means: recipient
    example: {from: example.com, to: example.org}
  - type: tailscale_dns_*
    attribute: search_paths
    means: running
    safe: more
    example: {from: [corp.example.com, lab.example.com], to: [corp.example.com]}
  - type: tailscale_tailnet_key
    attribute: recreate_if_invalid
    means: tuning
    example: {from: never, to: always}
  - type: tailscale_logstream_configuration
    attribute: [upload_period_minutes, compression_format]
    means: tuning
    example: {from: 5, to: 10}
  - type: [tailscale_oauth_client, tailscale_federated_identity]
    attribute: .scopes
    means: administration
    unsafe: [all, policy_file, acl, users, oauth_keys]
    example: {from: [dns], to: [dns, policy_file]}
  - type: [tailscale_oauth_client, tailscale_federated_identity]
    attribute: .scopes
    means: privilege
    safe: fewer
    example: {from: [dns], to: [dns, routes]}
  - type: tailscale_dns_*
    attribute: magic_dns
    means: running
    safe: on
    example: {from: true, to: false}
