types:
  - type: gitea_repository
    class: data
