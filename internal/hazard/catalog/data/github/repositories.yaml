types:
  - type: github_repository
    class: data
  - type: [github_branch, github_branch_default, github_repository_file, github_repository_custom_property,
           github_repository_pull_request, github_release]
    class: config
  - type: [github_issue, github_issue_label, github_issue_labels, github_project_card, github_project_column, github_repository_milestone,
           github_repository_project, github_repository_topics, github_repository_autolink_reference, github_organization_project]
    class: cosmetic
  - type: github_repository_pages
    class: traffic
  - type: [github_repository_webhook, github_organization_webhook]
    class: traffic
    traits: [joins]
  - type: [github_repository_dependabot_security_updates, github_repository_vulnerability_alerts]
    class: guard
    guards: hardening

settings:
  - type: github_repository
    attribute: .topics
    means: cosmetic
    example: {from: [go], to: [go, terraform]}
  - type: github_repository
    attribute: [has_issues, has_discussions, has_projects, has_wiki, has_downloads]
    means: cosmetic
    example: {from: false, to: true}
  - type: github_repository
    attribute: [allow_merge_commit, allow_rebase_merge, allow_squash_merge, allow_update_branch, allow_auto_merge, delete_branch_on_merge,
                is_template, merge_commit_message, merge_commit_title, squash_merge_commit_message, squash_merge_commit_title,
                ignore_vulnerability_alerts_during_read]
    means: tuning
    example: {from: false, to: true}
  # A repository's name is in every clone's address and every OIDC subject.
  - type: github_repository
    attribute: [.name, default_branch]
    means: unknown
    example: {from: shop, to: storefront}
  - type: github_repository
    attribute: archived
    means: running
    safe: off
    example: {from: false, to: true}
  - type: github_repository
    attribute: [vulnerability_alerts, advanced_security.status, code_security.status, secret_scanning.status,
                secret_scanning_push_protection.status, secret_scanning_ai_detection.status, secret_scanning_non_provider_patterns.status]
    means: hardening
    safe: on
    example: {from: enabled, to: disabled}
  - type: github_repository
    attribute: allow_forking
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: github_*_webhook
    attribute: configuration.url
    means: recipient
    example: {from: "https://ci.example.com/hook", to: "https://example.org/hook"}
  - type: github_*_webhook
    attribute: insecure_ssl
    means: encryption
    safe: off
    example: {from: false, to: true}
  - type: [github_release, github_repository_pull_request]
    attribute: [.body, discussion_category_name, generate_release_notes]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: github_repository_file
    attribute: [commit_author, commit_email, commit_message]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: github_*_webhook
    attribute: configuration.secret
    means: authentication
    safe: more
    example: {from: s3cret, to: null}
  - type: github_repository
    attribute: [auto_init, gitignore_template, license_template]
    means: tuning
    example: {from: Go, to: Node}
  - type: [github_repository, github_organization_settings]
    attribute: web_commit_signoff_required
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: github_repository
    attribute: [pages.cname, pages.source.branch, pages.source.path]
    means: destination
    example: {from: main, to: preview}
