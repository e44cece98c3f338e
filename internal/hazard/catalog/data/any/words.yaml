# What an attribute's words mean when no entry names it. The first entry that fits both the words and the values decides,
# so a phrase stands before the single words in it.
settings:
  # What only people read.
  - ends: [login hint, session note, authority note, active color, live color]
    means: unknown
    example: {at: acme_site.active_color, from: blue, to: green}
  # Rules put people into groups by these.
  - type: "*_user"
    ends: [department, division, job role, employee number]
    means: unknown
    example: {at: acme_user.department, from: Sales, to: Finance}
  - ends: [full name, short name, long name]
    means: name
    example: {at: acme_user.full_name, from: Ana Berg, to: Ana Lind}
  - ends: [description, descriptions, comment, comments, note, notes, remark, remarks, summary, title, subtitle, caption, hint,
           change reason, display label, display name, friendly name, first name, last name, given name, initials, colors, colours,
           icon name, icon id, logo image, background image, surname, nickname, department, company name,
           icon, icon url, icon uri, icon emoji, logo, logo url, logo uri, avatar,
           avatar url, color, colour, theme, font, homepage, homepage url, help url, support url, marketing url, privacy url,
           terms of service url, documentation, documentation url, docs url, runbook url, readme, locale, display name html,
           error message, welcome message, point of contact, email subject, cost center, cost centre, tagline, slogan, bio, headline,
           footer, help text, tooltip, placeholder, emoji, favicon, favicon url, thumbnail, banner text, display text, display order,
           sort order, locales, job role, office, division, website url, due date, picture url, support email, login banner, maintainer,
           employee number]
    means: cosmetic
    example: {at: acme_firewall.description, from: Web, to: Web servers}
  - words: [maintenance window, maintenance policy, maintenance schedule, backup window, snapshot window, update window, time zone,
            timezone, compress*, gzip, brotli, minify, http2, http3, http 2, early hints, apply immediately, wait for, copy tags,
            propagate tags, managed tags, keep alive, keepalive, always on, cpu boost, build cach*, allowed headers, allow headers, expose headers]
    under: [maintenance window, maintenance policy, timeouts]
    means: tuning
    example: {at: acme_site.http2_enabled, from: false, to: true}
  - words: [sensitive, insecure value, optional, fail open, basic auth, data trace, execution data, request body, response body]
    means: unknown
    example: {at: acme_api.log_sensitive_data, from: false, to: true}

  # Switches whose being on is the danger.
  - words: [skip verif*, skip tls, skip ssl, skip cert*, no verify, no tls verify]
    means: encryption
    safe: off
    example: {at: acme_client.tls_skip_verify_insecure, from: false, to: true}
  - words: [anonymous*, unauthenticated, passwordless, no password, guest access, self registration, self signup, self sign up,
            registration allowed, open registration, allow signup*, allow sign up, signup enabled, sign up enabled, enable signup]
    means: authentication
    safe: off
    example: {at: acme_broker.allow_anonymous, from: false, to: true}
  - words: [build pull request forks, build fork*, fork pipelines, forked pull requests, secrets to forks]
    means: boundary
    safe: off
    example: {at: acme_pipeline.build_pull_request_forks, from: false, to: true}
  - words: [insecure, unencrypted, plaintext, plain text, cleartext, non ssl, non tls, allow http]
    means: encryption
    safe: off
    example: {at: acme_webhook.insecure_ssl, from: false, to: true}
  - words: [password auth*, local auth*, publish basic auth*, shared key, shared access key, access key auth*, access keys auth*, implicit flow,
            implicit grant, direct access grant*, legacy, weak, ssl30, tls10, tls11, sha1, cbc, debug*, ssh, rdp, ftp, telnet, serial port,
            serial console, execute command, ip forward*, exportable, wildcard*, any name, privileged, privilege escalation, root access, forks,
            remember me]
    means: hardening
    safe: off
    example: {at: acme_app.remote_debugging_enabled, from: false, to: true}

  # Who can reach it.
  - words: [block public, restrict public, prevent public, public access prevention]
    means: public-block
    safe: on
    example: {at: acme_bucket.block_public_sharing, from: true, to: false}
  - words: [public network, public ip*, public access, public endpoint, external ip*, internet]
    means: endpoint
    safe: off
    usual: true
    example: {at: acme_database.public_network_access_enabled, from: false, to: true}
  - words: [private dns, private ip google access, private key, public key]
    means: unknown
    example: {at: acme_endpoint.private_dns_enabled, from: true, to: false}
  - words: [private cluster, private endpoint, private nodes, private link, private network*, internal]
    means: endpoint
    safe: on
    usual: true
    example: {at: acme_balancer.internal, from: true, to: false}
  - words: [public, publicly]
    means: exposure
    safe: off
    example: {at: acme_repository.is_public, from: false, to: true}
  - ends: private
    means: exposure
    safe: on
    example: {at: acme_repository.private, from: true, to: false}
  - ends: [visibility, visibility level, privacy, acl, access type]
    means: exposure
    unsafe: [public*, everyone, anyone, anonymous]
    example: {at: acme_repository.visibility, from: internal, to: public}

  # Protections that are switched.
  - words: [deletion protect*, delete protect*, termination protect*, purge protect*, drop protect*, prevent destroy, prevent delet*,
            final snapshot, final backup, retain on, keep on, archive on destroy, immutab*, object lock]
    means: deletion-guard
    safe: on
    example: {at: acme_cluster.deletion_protected, from: true, to: false}
  - words: [force destroy, force delet*, allow* delet*, deletion allowed, delete on termination, auto delete, delete automated backups,
            delete backup*, remove backup*, drop cascade]
    means: deletion-guard
    safe: off
    example: {at: acme_branch_protection.allows_deletions, from: false, to: true}
  - words: [force push*, auto approv*, self approv*, self review, author approval, admins bypass]
    means: review
    safe: off
    example: {at: acme_branch_protection.allows_force_pushes, from: false, to: true}
  - words: audit*
    means: audit
    safe: on
    example: {at: acme_cluster.audit_logging.enabled, from: true, to: false}
  - words: [encrypt*, tls, ssl, https, mtls, starttls, tde, cmk, cmek]
    means: encryption
    safe: on
    example: {at: acme_broker.require_tls, from: true, to: false}
  - words: [auth, authn, authentication, authenticated, authorization, mfa, multifactor, multi factor, two factor, 2fa, totp, otp, sso,
            saml strict, rbac, api key required, client cert*]
    means: authentication
    safe: on
    example: {at: acme_organization.two_factor_required, from: true, to: false}
  - words: [waf, firewall, ddos, threat*, defender, malware, antivirus, intrusion, brute force, bot fight, bot protection]
    means: detection
    safe: on
    example: {at: acme_site.waf, from: "on", to: "off"}
  - words: [backup*, point in time, pitr, automatic snapshot*, auto snapshot*]
    means: backups
    safe: on
    example: {at: acme_database.disable_backups, from: false, to: true}
  - words: [versioning, soft delet*]
    means: versioning
    safe: on
    example: {at: acme_bucket.soft_delete.status, from: Enabled, to: Suspended}
  - words: [review*, approv*, signed commits, required signatures, status check*, code owner*, enforce admins]
    means: review
    safe: on
    example: {at: acme_branch_protection.require_code_owner_reviews, from: true, to: false}
  - words: [log, logs, logging, trace, tracing, xray, metrics, monitoring, insights, diagnostic*, observability]
    means: logging
    safe: on
    example: {at: acme_gateway.access_logging_enabled, from: true, to: false}
  - words: [alert*, alarm*, notif*, paging]
    means: alerting
    safe: on
    example: {at: acme_monitor.notify_no_data, from: true, to: false}
  - words: [multi az, multi zone, multi region, failover, high availability, ha, redundan*, zone balanc*, cross zone, auto repair,
            auto heal*, dead letter*, rollback, circuit breaker, health check*]
    means: redundancy
    safe: on
    example: {at: acme_cache.high_availability, from: true, to: false}
  - words: [secure, security, shielded, vtpm, integrity, confidential, rotation, rotate, dnssec, fips, hsts, strict, verify, verification,
            validate, validation, signing, signed, signature*, protection, protected, isolation, scan, scanning, vulnerabilit*,
            dependabot, patching, auto upgrade, auto minor version upgrade, lockout, revoke, revocation, deprovision*, captcha, recaptcha,
            pkce, http only, httponly, non root, read only root, workload identity, network policy, auto renew]
    means: hardening
    safe: on
    example: {at: acme_repository.secret_scanning.status, from: enabled, to: disabled}
  - words: [require*, enforce*, mandatory, must, restrict*, block, prevent*, deny, disallow*, lock, locked, only, allow list*,
            allowlist*, whitelist*]
    means: restriction
    safe: on
    example: {at: acme_branch_protection.required_linear_history, from: true, to: false}
  - words: [admin, administrator, superuser, super user, sudo, create role, full access, full scope]
    means: administration
    safe: off
    example: {at: acme_role.superuser, from: false, to: true}
  - words: [allow, allows, allowed, permit*, bypass*, trust, trusted, can, auto accept]
    means: restriction
    safe: off
    example: {at: acme_user.can_create_projects, from: false, to: true}
  - words: [access list*, access control, acls, ip filter*, guardrail*, sandbox*, csrf, xss, rate limiting, throttling]
    means: restriction
    safe: on
    example: {at: acme_workspace.enable_ip_access_lists, from: true, to: false}

  # What a hook tells its recipient of.
  - words: [wiki page events, note events, emoji events, milestone events]
    means: tuning
    example: {at: acme_hook.wiki_page_events, from: true, to: false}
  - ends: events
    means: alerting
    safe: on
    example: {at: acme_hook.release_events, from: true, to: false}
  - type: ["*hook", "*hooks", "*notification*"]
    ends: [events, subscriptions, event types]
    means: alerting
    safe: more
    example: {at: acme_webhook.events, from: [push, release], to: [push]}

  # Choices.
  - words: [tls, ssl policy, security policy, protocol version]
    means: hardening
    order:
      - [tls1 3, tlsv1 3, "1 3"]
      - [tls1 2, tlsv1 2, tls12, "1 2"]
      - [tls1 1, tlsv1 1, tls11, "1 1"]
      - [tls1 0, tlsv1, tls10, "1 0", "2016 08"]
      - [sslv3, ssl3]
    example: {at: acme_site.min_tls_version, from: "1.2", to: "1.0"}
  - words: [security level, sensitivity, protection level]
    means: hardening
    order: [[under attack], [high, hsm], [medium], [low, software], [essentially off], [off]]
    example: {at: acme_site.security_level, from: high, to: low}
  - under: roles
    ends: [role, roles, role name, permission, permissions, privileges, policies, groups, scopes, capabilities, access level, role type,
           role arn, role ids, role key, role slug, instance profile, access string]
    means: administration
    unsafe: [global-management, "*polic*:write", "*roles:write", "*roles.manage", "*users.manage", "*readwrite.all", "*:client_keys",
             "update:users", "update:roles", "create:role_members", "update:clients", "*:client_grants", "*super administrator*",
             "* administrators", sysadmin, accountadmin, securityadmin, orgadmin, "*/admin", "*/administrator", "*+@all*",
             "*allcommands*", admin, admins, administrator, administrators, owner, owners, root, superuser, sudo, all, all privileges,
             "*-admin", "*_admin", "* admin", "*-admins", "* administrator", "admin:*", "*superuser", "bypass*", "impersonat*",
             manage-realm, manage-users, roles/owner, roles/editor, "system:masters", "*policy/administratoraccess"]
    example: {at: acme_member.role, from: billing, to: owner}
  - ends: [subject, subjects]
    means: scope
    order: [[environment], [ref], [pull request]]
    example: {at: acme_federated_credential.subject, from: "repo:acme/app:environment:prod", to: "repo:acme/app:pull_request"}

  # Lists, and texts or blocks that are there or not.
  - words: [exclu*, exempt*, except, exception*, bypass*, skip, ignore*, suppress*, disabled, silenced, muted]
    under: [exclu*, exempt*, exception*, bypass*]
    means: exclusion
    safe: fewer
    example: {at: acme_waf.excluded_paths, from: [], to: [/admin]}
  - words: [denied, deny, denylist*, blocked, blocklist*, block list, blacklist*, disallowed, banned]
    means: block-list
    safe: more
    example: {at: acme_gateway.blocked_addresses, from: [192.0.2.7], to: []}
  - words: [status check*, required check*, reviewers, approvers]
    under: [status check*, required check*, reviewers, required reviewers]
    means: review
    safe: more
    example: {at: acme_branch_protection.required_status_checks.contexts, from: [lint, test], to: [lint]}
  - words: [required, requirement*]
    means: restriction
    safe: more
    example: {at: acme_client.required_claims, from: [email], to: []}
  - words: [authorized ip*, authorized networks, allowed ip*, allowed cidr*, ip allow*, ip whitelist*, ip filter*, trusted ip*]
    means: fence
    safe: narrower
    example: {at: acme_database.allowed_ips, from: [203.0.113.0/24], to: []}
  - words: [bound, hosted domain, allowed organizations, allowed domains, allowed groups, allowed teams, prefix, prefixes, pattern, patterns, filter, filters, subject, subjects]
    means: scope
    safe: narrower
    example: {at: acme_auth_role.bound_subject, from: "repo:acme/app:ref:main", to: "repo:acme/*"}
  - words: [condition, conditions]
    means: scope
    safe: narrower
    example: {at: acme_access_policy.condition, from: "team == 'ops'", to: null}
  - words: [allow*, whitelist*, trusted, permitted, origins, redirect uri*, redirect url*, callback url*, reply url*, logout url*,
            audiences]
    means: allow-list
    safe: fewer
    example: {at: acme_client.allowed_origins, from: ["https://example.com"], to: ["https://example.com", "https://example.org"]}
  - ends: [security groups, security group ids, resource groups, target groups, log groups, node groups, termination policies]
    means: unknown
    example: {at: acme_server.security_groups, from: [web], to: [web, other]}
  - words: [administrator login, admin login, admin object, admin group*]
    under: [administrator, aad admin, active directory admin*]
    means: administration
    safe: same
    example: {at: acme_server.administrator.object_id, from: admins, to: guest}
  - ends: [admins, administrators, owners]
    means: administration
    safe: fewer
    example: {at: acme_group.owners, from: [ana], to: [ana, ben]}
  - ends: [privileges, permissions, scopes, policies, roles, role ids, capabilities, members, users, groups, group ids, teams, principals,
           grants, grant types, auth flows, oauth flows]
    means: privilege
    safe: fewer
    example: {at: acme_grant.privileges, from: [SELECT], to: [SELECT, DELETE]}
  - words: [waf, web acl, firewall policy]
    means: detection
    safe: more
    example: {at: acme_gateway.waf_policy_id, from: edge, to: null}
  - words: [kms key*, encryption key*, customer managed key*, encryption set, password policy]
    means: hardening
    safe: more
    example: {at: acme_disk.kms_key_id, from: app, to: null}
  - words: [log types, log exports, logs exports, log categories, log destination*, log group arn, logging bucket, log bucket]
    means: logging
    safe: more
    example: {at: acme_cluster.log_types, from: [api, scheduler], to: [api]}
  - words: [notification channel*, notify, alert channel*, alarm actions, action group*, recipients, escalation policy]
    means: alerting
    safe: more
    example: {at: acme_monitor.notification_channels, from: [pager], to: []}

  - type: ["*check", "*_monitor", "*_test", "*uptime*", "*synthetic*"]
    ends: [locations, regions]
    means: alerting
    safe: more
    example: {at: acme_uptime_check.regions, from: [eu, us], to: [eu]}

  # Amounts.
  - type: ["*_budget", "*_quota"]
    words: [amount, units]
    under: [hard, amount]
    means: capacity
    safe: higher
    example: {at: acme_resource_quota.hard.pods, from: 80, to: 60}
  - type: ["*lifecycle*", "*_gc_policy", "*cleanup*", "*retention*", "*expiration*"]
    words: [age, days, ttl, keep, versions, older than]
    means: retention
    safe: higher
    example: {at: acme_table_gc_policy.max_age, from: 8760h, to: 24h}
  - words: [retention, retain*, retained, backups to keep]
    means: retention
    safe: higher
    example: {at: acme_topic.retention_ms, from: 604800000, to: 3600000}
  - words: [approv*, review count, reviewers]
    means: review
    safe: higher
    example: {at: acme_branch_protection.required_approving_review_count, from: 2, to: 1}
  - words: [password length, min length, minimum length, key size, key length, key bits, password history]
    means: hardening
    safe: higher
    example: {at: acme_realm.min_length, from: 14, to: 8}
  - ends: [password attempts, login attempts, otp attempts, lockout attempts, failed attempts, login failures, lockout threshold]
    means: hardening
    unsafe: "0"
    example: {at: acme_realm.max_password_attempts, from: 5, to: 0}
  - ends: [duration, lifetime, validity, expiry, expiration, expires in]
    means: hardening
    unsafe: [forever, never, unlimited, infinite]
    example: {at: acme_service_token.duration, from: 8760h, to: forever}
  - words: [password attempts, login attempts, token ttl, token max ttl, token explicit max ttl, token period, lease ttl, secret id ttl,
            lifespan, lifetime, validity, session duration, session timeout, session idle, login failures, failed attempts, password age,
            rotation period, rotation interval]
    means: hardening
    safe: lower
    example: {at: acme_auth_role.token_ttl, from: 3600, to: 2592000}
  - ends: [replicas, replica count, node count, instance count, worker count, desired count, desired size, desired capacity]
    means: headcount
    safe: higher
    example: {at: acme_service.replica_count, from: 4, to: 3}
  - words: [expir*, delete after, purge after, unavailable, unhealthy, failure*, failed, error*, bad, recovery, deletion, staleness]
    means: unknown
    example: {at: acme_table.expire_after_days, from: 30, to: 7}
  - ends: [timeout, interval, delay, period, frequency, deadline, cooldown, backoff, seconds, secs, sec, ms, millis, milliseconds,
           minutes, retries, retry count, retry attempts, attempts, threshold, batch size, buffer size, buffering size, page size,
           cache max age, min ttl, max ttl, default ttl, cache ttl, sample rate, sampling rate, receive count, delivery count,
           segment bytes, batch bytes, buffer bytes, prefetch, linger, jitter]
    means: tuning
    example: {at: acme_queue.visibility_timeout, from: 30, to: 60}
  - words: [quota, limit, limits, max, maximum, min, minimum, capacity, size, memory, cpu, cpus, vcpus, iops, throughput, concurrency,
            workers]
    under: [limits, requests]
    means: capacity
    safe: higher
    example: {at: acme_pool.max_connections, from: 100, to: 80}
  - ends: [recipient, webhook url, hook url, push endpoint, destination url, endpoint url, target url]
    means: recipient
    example: {at: acme_subscription.push_endpoint, from: "https://a.example.com", to: "https://b.example.org"}
  - ends: [image, image uri, image name, image tag]
    means: release
    example: {at: acme_service.image, from: "app:1", to: "app:2"}
