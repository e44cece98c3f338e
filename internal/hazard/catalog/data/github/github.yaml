types:
  - type: github_repository
    class: data
  - type: github_*_secret
    class: access
    traits: [secret]
