types:
  - type: gitlab_project
    class: data
