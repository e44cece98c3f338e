# What a type's words mean when no entry gives it a class. They are read from the end of its name, and the longest phrase wins.
types:
  - words: [database, db, database cluster, database instance, db instance, db cluster, schema, table, dataset, keyspace, collection, index,
            bucket, volume, disk, snapshot, file system, filesystem, file share, storage account, repository, registry, store, datastore,
            data lake, warehouse, ledger, archive, vault, kv namespace, user pool, realm, directory, tenant, cache]
    class: data
    example: acme_database
  - words: [pg, postgres, postgresql, mysql, mariadb, redis, valkey, mongodb, clickhouse, opensearch, rdb instance]
    class: data
    example: acme_postgres
  - words: [kms key, crypto key, encryption key]
    class: data
    traits: [encryption-key]
    example: acme_kms_key
  - words: [queue, topic, stream, log group, eventhub]
    class: data
    traits: [passing-data]
    example: acme_message_queue
  - words: [cluster, project, namespace, workspace, organization, space, vhost, virtual host, metastore]
    class: data
    traits: [container]
    example: acme_cluster

  - words: [gateway, balancer, lb, listener, proxy, distribution, cdn, endpoint, ingress, backend, backend service, target group, origin,
            tunnel, vpn, nat, router, network, vpc, vnet, subnet, subnetwork, interface, zone, domain, hostname, certificate, api, stage,
            service, app, site, website, function, lambda, worker, worker script, instance, machine, vm, node pool, node group, deployment,
            pool, dns, broker, connector, pipeline, address space, ip space]
    class: traffic
    example: acme_api_gateway
  - words: [route, route table, routing, peering, link, connection, forwarding, redirect, page rule, listener rule, webhook, hook,
            subscription, replication, mirror, nameservers]
    class: traffic
    traits: [joins]
    example: acme_network_peering
  - words: [dns record, dns record set]
    class: traffic
    traits: [dns-record]
    example: acme_dns_record

  - words: [policy, policies, role, roles, permission, permissions, privileges, grant, binding, member, members, membership, memberships,
            collaborator, collaborators, user, users, groups, account, principal, identity, identity provider,
            client, acl, access, authorizer, authorization, auth, auth backend, authentication, oauth, oidc, saml, sso, mapper, trust,
            iam, rbac, assignment, share, sharing, cors, invitation, administrator, admin, key, token, credential, credentials, secret,
            password, application]
    class: access
    example: acme_team_membership

  - words: [team, group, service account]
    class: access
    traits: [starts-empty]
    example: acme_team

  - words: [audit, auditing, audit log, auditing policy, trail]
    class: guard
    guards: audit
    example: acme_audit_log
  - words: [waf, waf policy, firewall, firewall policy, security policy, web acl, ddos, rate limit, detector, defender, threat protection,
            security monitoring, lockdown]
    class: guard
    guards: detection
    example: acme_waf_rule
  - words: [backup, backup policy, backup plan, backup schedule, snapshot policy, snapshot schedule]
    class: guard
    guards: backups
    example: acme_backup_policy
  - words: versioning
    class: guard
    guards: versioning
    example: acme_bucket_versioning
  - words: [encryption, customer managed key]
    class: guard
    guards: encryption
    example: acme_disk_encryption
  - words: [mfa, mfa policy, conditional access policy, password policy]
    class: guard
    guards: authentication
    example: acme_mfa_policy
  - words: lock
    class: guard
    guards: deletion-guard
    example: acme_resource_lock
  - words: [branch protection, tag protection, protected branch, protected tag, protected environment, approval, approvals]
    class: guard
    guards: review
    example: acme_branch_protection
  - words: [log, logs, logging, sink, log sink, log stream, logpush, flow log, diagnostic]
    class: guard
    guards: logging
    example: acme_logging_configuration
  - words: [alert, alerts, alarm, monitor, alert policy, notification policy, escalation policy, notification channel, contact point,
            action group, uptime check, check, synthetics, slo, heartbeat]
    class: guard
    guards: alerting
    example: acme_alert_rule
  - words: [protection, guardrail, constraint, perimeter, security, dnssec, scanning, rotation]
    class: guard
    guards: hardening
    example: acme_security_setting
  - words: [exclusion, exemption, exception, suppression, downtime, maintenance, mute, silence, bypass]
    class: guard
    traits: [excludes]
    example: acme_policy_exemption

  # A new one of these changes how something that exists behaves.
  - words: [config, configuration, setting, settings, options, parameter, feature, quota]
    class: config
    traits: [overrides]
    example: acme_editor_config
  - words: [preferences, parameter group, option group, subnet group, resource quota,
            variable, variables, attribute, property, flag, profile, template, definition, schedule, budget, metric,
            autoscaling policy, scaling policy, cache policy, config map, sequence, limit range, derived column]
    class: config
    example: acme_report_template
  # These only define something, which does nothing until another resource uses it.
  - words: [custom field, field option, custom attribute, custom property, tag key, tag definition, category, incident type, issue type,
            holiday, calendar, shift, alphabet, image variant, watermark, file format, glossary term, placement group, forecast]
    class: config
    example: acme_custom_field
  # A label, a chart or a notebook alone is not among these: it may select machines, be deployed, or run.
  - words: [dashboard, board, dashboard chart, time chart, dashboard json, dashboard list, widget, panel, playlist, workbook, saved query,
            saved search, named query, query definition, query annotation, issue label, issue labels, project label, group label,
            repository label, badge, milestone, issue, comment, description, documentation, glossary, wiki,
            theme, branding, email template, message template, notification template, autolink reference, wiki page, marker, bookmark,
            release link, team link, visualization, localization, translation, translations, custom text, custom message, announcement]
    class: cosmetic
    example: acme_dashboard
