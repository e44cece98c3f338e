types:
  - type: [mongodbatlas_advanced_cluster, mongodbatlas_cluster]
    class: data
