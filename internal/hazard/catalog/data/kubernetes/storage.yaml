types:
  - type: [kubernetes_namespace, kubernetes_custom_resource_definition]
    class: data
    traits: [container]
  - type: [kubernetes_persistent_volume, kubernetes_persistent_volume_claim, kubernetes_volume_snapshot]
    class: data
  - type: kubernetes_storage_class
    class: config

settings:
  - attribute: [persistent_volume_reclaim_policy, persistentVolumeReclaimPolicy, reclaim_policy, reclaimPolicy, when_deleted, whenDeleted,
                when_scaled, whenScaled]
    means: deletion-guard
    safe: on
    example: {from: Retain, to: Delete}
  - type: kubernetes_persistent_volume_claim
    attribute: requests.storage
    means: storage-size
    safe: higher
    example: {from: 20Gi, to: 10Gi}
  - type: kubernetes_storage_class
    attribute: [allow_volume_expansion, allowVolumeExpansion]
    means: tuning
    example: {from: false, to: true}
