# The words that shape the meaning of others.
grammar:
  on: ["true", "1", "yes", on, enable, enabled, active, required, enforced, running, started]
  off: ["false", "0", "no", off, none, disable, disabled, inactive, suspended, paused, stopped, terminated, optional, free, detection,
        detection_only, mutable, delete, allow-all, http, http-only, plaintext, tls_plaintext, allow_unencrypted_and_encrypted,
        allowanonymous, unspecified, never, zonal, lrs, not_signing]
  bare: [is, enable, enabled, active, activated, status, state, mode, type, value, level, setting, action, enforce, enforced,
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
