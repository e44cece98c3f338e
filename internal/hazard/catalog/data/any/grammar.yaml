# The words that shape the meaning of others.
grammar:
  on: ["true", "1", "yes", on, enable, enabled, active, required, enforced, running, started]
  off: ["false", "0", "no", off, none, disable, disabled, inactive, suspended, paused, stopped, terminated, optional, free, detection,
        detection_only, mutable, delete, allow-all, http, http-only, plaintext, tls_plaintext, allow_unencrypted_and_encrypted,
        allowanonymous, unspecified, never, zonal, lrs, not_signing]
  bare: [is, enable, enabled, active, activated, started, status, state, mode, type, value, level, setting, action, enforce, enforced,
         enforcement, required, require, allow, allowed]
  negations: [disabl*, deactivated, "no", non, not, never, dont, skip, bypass, ignore, exclude, without, omit, suppress*, pause,
              paused, suspend, suspended, stopped, mute, muted, silenced]
  preventions: [block, blocked, prevent*, deny, restrict*, disallow*, forbid*, protect*, reject, refuse, drop, throttle]
  free: [tags, tags_all, custom_tags, freeform_tags, labels, effective_labels, terraform_labels, user_labels, resource_labels,
         match_labels, matchLabels, selector, annotations, variables, environment, environment_variable, environment_variables, env,
         env_vars, env_variables, app_settings, data, stringData, binary_data, triggers, keepers, input, default_arguments, substitutions,
         headers, custom_header]
  name_keys: [name, setting_id, setting_name, parameter_name, parameter_key, key]
  value_keys: [value, parameter_value]
  schedules: [maintenance, backup window, snapshot window, start time, timezone, time zone, day of week]
  public_domains: [gmail.com, googlemail.com, outlook.com, hotmail.com, live.com, yahoo.com, icloud.com, proton.me, protonmail.com, gmx.com,
                   pm.me, me.com, aol.com, msn.com, mail.com, gmx.de, gmx.net, web.de, yandex.com, yandex.ru, mail.ru, qq.com, 163.com,
                   fastmail.com, tutanota.com, tuta.com, tuta.io, hey.com, yahoo.co.uk, hotmail.co.uk, mailinator.com]

  bookkeeping_tags: [name, owner, owners, owned by, cost*, billing, budget, chargeback, created*, creator, updated*, modified, review*,
                     managed by, managedby, provisioned by, terraform, opentofu, iac, contact, maintainer, description, comment, note,
                     notes, purpose, ticket, jira, docs, documentation, runbook, repo, repository, commit, version]
  grouping_tags: [env, environment, stage, tier]
  acting_tags: [backup*, snapshot*, dlm, retention, retain, expir*, ttl, delet*, cleanup, keep, protect*, schedul*, shutdown, autostop,
                auto stop, autostart, auto start, patch*, access, abac, role, admin*, allow*, permission*, privilege*, trust*, public,
                expos*, firewall, waf, fms, classification, sensitivity, confidential*, exclu*, exempt*, skip, ignore, bypass, scan*,
                inspector*, guard duty, kubernetes, k8s, karpenter, elbv2, discovery, inject*, ingress, traefik, deployment group, ssm]
  selectors: [match*, filter, filters, selector*, mapping*, claim, claims, criteria, condition, conditions]
  deletions: [delet*, destroy*, purge*, prune*, pruning, cleanup, clean up, tidy, wipe, truncate, remove, removal, time to live,
              message ttl, event ttl, data ttl]
  grave_amounts: [age, keep, history, lease, rpo, version, days since, older than, inactiv*, session, token, password, login, lockout*,
                  two factor, mfa, unauthenticated, anonymous, confidence, path length, price, bid, spend, backup, backups, snapshot,
                  snapshots, rotation]
  caveats: [overrid*, fallback, passthrough, pass through, offload*, allow*, shar*, external, cross account, forward*, export*, payload*,
            body, bodies, parameter*, password*, reset, restore, dry run, permissive, unverified, untrusted, self signed, all users,
            viewer, only, security group, secure ldap, request response, isolation, network policy, immutab*, object lock, revoke,
            deprovision*, lockout, workload identity, can, definer, unredacted, audit mode, monitoring mode]
  ages: [ttl, age, lifetime, lifespan]
  caches: [cache, caching, cdn, dns, cors, affinity]
  passing: [token, session, password, connection, lease]
  headroom: [quota, capacity, throughput, bandwidth, burst, byte rate, request rate, rate limit, per second, per sec, per minute, per hour,
             per day, per month, qps, rps, tps, mbps, gbps, iops, speed, concurrent, parallel, parallelism, threads, vcpu, vcores, ocpu,
             ecpu, cores, core count, dpus, slots, slot count, units, disk gb, storage gb, connection count, task count, vm count,
             num instances, desired instances, executors]
  preferences: [width, height, quality, opacity, radius, zoom, dpi, mins, hour, hour of day, minute, minute of hour]
  sizes: [count, nodes, instances, quantity, cap, bytes, kb, mb, gb, tb, mib, gib]
  shapes: [partition*, shard*, domain, sector, address*, ip, ips, skip*, ignore*, drop*, evict*, min, minimum]
  wordings: [text, message, msg, subject, heading, greeting, html, banner, disclaimer, notice, explanation, reason]
  for_programs: [expect*, assert*, validat*, search*, contain*, predicate*, regex*, pattern*, sql, query, command, script, statement,
                 policy, prompt*, instruction*, system, input, payload, plain, cipher, secret*, header, headers, bound, allow*]
  displays: [show, display, hide, badge, badges, banner, emoji, emojis, dark mode]
  notices: [response header, response headers, statistics, stats, announce*, reminder, reminders, digest, newsletter, comment on, email on,
            emails on, html emails, billing emails, dashboard link]
  delicate: [secret*, credential*, key, keys, password*, token*, session*, login*, sign in, signup*, otp, sms, mfa, auth, signed, sensitive,
             private, personal, pii, retention, attempt*, lockout, error*, stack, version, member*, user, users, guest*, source, diff*,
             hidden, audit*, warning*, consent, threshold, port, id, priority]
  conditions: [condition, conditions, criteria, bound, constraint, constraints]
  filters: [filter, filters, restriction, restrictions, restricted]
  allow_lists: [allowed, permitted, allowlist*, allow list, whitelist*]
  callers: [client*, caller*, audience*, tenant*, issuer*, organization*, orgs, groups, teams, identities, applications, account*, email*,
            domain*, ip, ips, cidr*, address*, networks, regions, countries, branches, repositories, common names, sans]
  no_limits: [exclu*, exempt*, except*, ignore*, skip, "not", out, deny, block*, retry, failover, placement, cost, cors, origin, origins,
              method, methods, header, headers, redirect, cookies, query string*, cache, maintenance, vocabulary, type, mode, scope,
              default action, stopping, batching, failure, log, logging]
  plain_roles: [member, user, responder, observer, viewer, stakeholder]
  sequences: [rule, rules, ordered, order, step, steps, stage, stages, route, routes, processor, processors, layer, layers, pools, chain,
              middlewares, fallback*, search path, precedence]
  ranks: [priority, order, position, precedence, rule_no, rule_number, sequence]
  choices: [type, mode, method, scheme, mechanism, provider, level, auth, authentication, authorization, encryption]
  everyone: [everyone, anyone, anonymous, allUsers, allAuthenticatedUsers, all_users, all-users, all users, authenticated users,
             unauthenticated]
  administrator_roles: [roles/owner, roles/editor, cluster-admin, "system:masters", "*policy/administratoraccess", global administrator,
                        domain admins, accountadmin, rds_superuser]
  administrator_words: [admin, admins, administrator, administrators, superuser, sysadmin, sudo, wheel, "*:admin", "*:administrator"]
