# Values that mean the same in any attribute, from the safest to the weakest. The first ladder that has both values decides.
ladders:
  - means: exposure
    order:
      - [private, internal, internal only, vpc, vpc only, authenticated, members only]
      - [public, public read, internet, internet facing, external, anonymous, everyone, anyone]
    example: {from: private, to: public}

  - means: administration
    order:
      - [none, guest, read, reader, read only, readonly, view, viewer, pull, triage, reporter, member, user, standard, developer, write,
         writer, push, edit, editor, contributor, operator, maintain, maintainer]
      - [admin, admins, administrator, owner, root, superuser, super admin, full access, full control]
    example: {from: member, to: admin}

  - means: privilege
    order:
      - [none, no access, no one]
      - [guest, read, reader, read only, readonly, view, viewer, pull, reporter, observer]
      - [triage, member, user]
      - [write, writer, read write, readwrite, push, edit, editor, developer, contributor, operator]
      - [maintain, maintainer, manage, manager]
    example: {from: read, to: write}

  - means: restriction
    order: [[private, selected, local only], [internal, organization, all]]
    example: {from: private, to: internal}

  # What a rule does with what it matches. On a guard, a step down turns off what that guards.
  - means: exclusion
    order:
      - [block, deny, reject, drop, ban, prevent, prevention, enforce, enforced, enforcing, active, enabled]
      - [challenge, captcha, quarantine]
      - [count, log, alert, audit, warn, monitor, detect, detection, evaluate, report only, reporting, simulate, preview, dry run, dryrun]
      - [allow, accept, permit, pass, skip, bypass, whitelist]
    example: {from: block, to: log}

  - means: encryption
    order: [[verify full, verify identity, verify ca], [prefer, preferred]]
    example: {from: verify-full, to: prefer}

  - means: restriction
    order:
      - [strict, verify full, restricted]
      - [full, verify ca, baseline]
      - [lax, flexible, permissive, relaxed, loose, unrestricted]
      - [off, none, disable, disabled]
    example: {from: strict, to: lax}

  - means: restriction
    order:
      - [required, require, mandatory, always]
      - [not required, optional, prefer, preferred, alternative, conditional]
      - [off, none, disable, disabled, never]
    example: {from: REQUIRED, to: ALTERNATIVE}

  - means: encryption
    order: [[https, wss, tls, ssl, ldaps, ftps, ftps only, sftp, amqps, rediss], [http, ws, ldap, ftp, all allowed, amqp, plaintext]]
    example: {from: "https://hooks.example.com", to: "http://hooks.example.com"}
