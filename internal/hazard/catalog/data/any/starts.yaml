# Values that need a look in a new resource. A provider's defaults are not among them, or every new resource would get a note.
starts:
  - attribute: [.encrypted, .storage_encrypted, .encryption_enabled, .ssl_required, .require_ssl, .require_tls, .enforce_https]
    is: ["false", none]
    means: encryption
  - attribute: [min_tls_version, minimum_tls_version, tls_min_version]
    is: ["1.0", "1.1", tls1_0, tls1_1, tls10, tls11, tls_1_0]
    means: hardening
  - attribute: [privileged, privileged_mode, security_definer, can_ip_forward, exportable, allow_any_name, remote_debugging_enabled]
    is: "true"
    means: hardening
  - attribute: [.registration_allowed, .signup_enabled]
    is: "true"
    means: authentication
  - attribute: [minimum_password_length, password_min_length]
    is: ["1", "2", "3", "4", "5", "6", "7"]
    means: hardening
  - attribute: [.allows_force_pushes, .allow_force_push, .allows_deletions]
    is: "true"
    means: review
  - attribute: [.events_enabled, .admin_events_enabled]
    is: "false"
    means: audit
  - attribute: [push_endpoint, url_of_proxy_and_resource, .destination_region]
    is: "*"
    means: unknown
  - type: "*_topic"
    attribute: .replication_factor
    is: "1"
    means: redundancy
  - attribute: [suppress, suppress.value, suppress_alert]
    is: "true"
    means: alerting
  - attribute: [exclusion_filter.is_enabled, exclusions.filter]
    is: ["true", "*=*", "*:*"]
    means: logging
  - type: ["*_secret", "*_variable"]
    attribute: .visibility
    is: all
    means: unknown
  # A name that is handed to other servers, or that decides where mail goes and who may send it.
  - type: ["*_record", "*_record_set"]
    attribute: .type
    is: [ns, mx, ds]
    means: unknown
  - type: ["*_record", "*_record_set"]
    attribute: [content, value, records, rrdatas]
    is: ["*v=spf1*+all*", "*v=spf1*?all*"]
    means: unknown
  # What runs a statement, a script or a workflow as soon as it exists, or on a schedule.
  - attribute: [sql, sql_statement, execute, statement]
    is: ["*delete *", "*drop *", "*truncate *", "*grant *", "*update *", "*alter *", "*copy into*"]
    means: unknown
  - type: "*_file"
    attribute: [.file, .file_path]
    is: [.github/workflows/*, "*.gitlab-ci.yml", "*codeowners"]
    means: unknown
  - type: ["*_schedule", "*_scheduled_action"]
    attribute: [desired_capacity, max_size, max_capacity]
    is: "0"
    means: unknown
  - attribute: [ttl_config.state, ttl_config.expiration_offset]
    is: "*"
    means: unknown
  - attribute: [.member, .members]
    is: "domain:*"
    means: unknown
  # What listens or sends in clear text. A listener that only redirects serves nothing.
  - type: ["*listener*", "*frontend*", "*_loadbalancer", "*_load_balancer*", "*_elb"]
    attribute: [.protocol, entry_protocol, lb_protocol, listener.protocol]
    is: [http, ftp, telnet]
    unless: redirect
    means: encryption
  - attribute: viewer_protocol_policy
    is: allow-all
    means: encryption
  - type: ["*hook*", "*contact_point", "*_channel", "*_subscription", "*_destination", "*_integration*", "*_provider", "*_backend"]
    attribute: [url, endpoint, uri, webhook_url, connection_url]
    is: ["http://*", "ldap://*", "ftp://*"]
    means: encryption
