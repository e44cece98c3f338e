# The words that shape the meaning of others.
grammar:
  on: ["true", "1", "yes", on, enable, enabled, active, required, enforced, running, started]
  off: ["false", "0", "no", off, none, disable, disabled, inactive, suspended, paused, stopped, terminated, optional, free, detection,
        detection_only, mutable, delete, allow-all, http, http-only, plaintext, tls_plaintext, allow_unencrypted_and_encrypted,
        allowanonymous, unspecified, never, zonal, lrs, not_signing]
  bare: [is, enable, enabled, active, activated, started, status, state, mode, type, value, level, setting, action, enforce, enforced,
         enforcement, required, require, allow, allowed]
  negations: [disabl*, deactivated, "no", non, not, skip, bypass, ignore, exclude, without, omit, suppress*, pause, paused, suspend,
              suspended, stopped, mute, muted, silenced]
  preventions: [block, blocked, prevent*, deny, restrict*, disallow*, forbid*, protect*, reject, refuse, drop, throttle]
  free: [tags, tags_all, custom_tags, freeform_tags, labels, effective_labels, terraform_labels, user_labels, resource_labels,
         match_labels, matchLabels, selector, annotations, variables, environment, environment_variable, environment_variables, env,
         env_vars, env_variables, app_settings, data, stringData, binary_data, triggers, keepers, input, default_arguments, substitutions,
         headers, custom_header]
  name_keys: [name, setting_id, setting_name, parameter_name, parameter_key, key]
  value_keys: [value, parameter_value]
  schedules: [maintenance, backup window, snapshot window, start time, timezone, time zone, day of week]
  public_domains: [gmail.com, googlemail.com, outlook.com, hotmail.com, live.com, yahoo.com, icloud.com, proton.me, protonmail.com, gmx.com]

  bookkeeping_tags: [name, owner, owners, owned by, cost*, billing, budget, chargeback, created*, creator, updated*, modified, review*,
                     managed by, managedby, provisioned by, terraform, opentofu, iac, contact, maintainer, description, comment, note,
                     notes, purpose, ticket, jira, docs, documentation, runbook, repo, repository, commit, version]
  grouping_tags: [env, environment, stage, tier]
  acting_tags: [backup*, snapshot*, dlm, retention, retain, expir*, ttl, delet*, cleanup, keep, protect*, schedul*, shutdown, autostop,
                auto stop, autostart, auto start, patch*, access, abac, role, admin*, allow*, permission*, privilege*, trust*, public,
                expos*, firewall, waf, fms, classification, sensitivity, confidential*, exclu*, exempt*, skip, ignore, bypass, scan*,
                inspector*, guard duty, kubernetes, k8s, karpenter, elbv2, discovery, inject*, ingress, traefik, deployment group, ssm]
  selectors: [match*, filter, filters, selector*, mapping*, claim, claims, criteria]
  deletions: [delet*, destroy*, purge*, prune*, pruning, cleanup, clean up, tidy, wipe, truncate, remove, removal, time to live,
              message ttl, event ttl, data ttl]
  grave_amounts: [age, keep, history, lease, rpo, version, days since, older than, inactiv*, session, token, password, login, lockout*,
                  two factor, mfa, unauthenticated, anonymous, confidence, path length, price, bid, spend, backup, backups, snapshot,
                  snapshots, rotation]
  caveats: [overrid*, fallback, passthrough, pass through, offload*, allow*, shar*, external, cross account, forward*, export*, payload*,
            body, bodies, parameter*, password*, reset, restore, dry run, permissive, unverified, untrusted, self signed, all users,
            viewer, only, security group, secure ldap, request response, isolation, network policy, immutab*, object lock, revoke,
            deprovision*, lockout, workload identity]
  ages: [ttl, age, lifetime, lifespan]
  caches: [cache, caching, cdn, dns, cors, affinity]
  passing: [token, session, password, connection, lease]
  sequences: [rule, rules, ordered, order, step, steps, stage, stages, route, routes, processor, processors, layer, layers, pools, chain,
              middlewares, fallback*, search path, precedence]
  ranks: [priority, order, position, precedence, rule_no, rule_number, sequence]
  choices: [type, mode, method, scheme, mechanism, provider, level, auth, authentication, authorization, encryption]
  everyone: [everyone, anyone, anonymous, allUsers, allAuthenticatedUsers, all_users, all-users, all users, authenticated users,
             unauthenticated]
  administrator_roles: [roles/owner, roles/editor, cluster-admin, "system:masters", "*policy/administratoraccess", global administrator,
                        domain admins, accountadmin, rds_superuser]
  administrator_words: [admin, admins, administrator, administrators, superuser, sysadmin, sudo, wheel, "*:admin", "*:administrator"]
