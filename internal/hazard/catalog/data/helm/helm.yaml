types:
  - type: helm_release
    class: traffic
    traits: [workload]

settings:
  - attribute: [.timeout, .max_history]
    means: tuning
    example: {from: 300, to: 600}
  - attribute: [.wait, .wait_for_jobs, .cleanup_on_fail, .lint, .render_subchart_notes, .dependency_update, .create_namespace]
    means: tuning
    example: {from: false, to: true}
  - attribute: .atomic
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - attribute: .verify
    means: hardening
    safe: on
    example: {from: true, to: false}
  - attribute: [.force_update, .skip_crds, .disable_webhooks]
    means: unknown
    example: {from: false, to: true}
  # The rest are values that most charts spell alike, in `values` or in `set`.
  - attribute: replicaCount
    named: [replicaCount, replicas, controller.replicaCount]
    means: headcount
    safe: higher
    example: {from: 4, to: 3}
  - attribute: image.tag
    named: [image.tag, controller.image.tag]
    means: release
    example: {from: 1.4.0, to: 1.5.0}
  - attribute: image.pullPolicy
    named: image.pullPolicy
    means: tuning
    example: {from: Always, to: IfNotPresent}
  - attribute: service.type
    named: [service.type, controller.service.type, server.service.type]
    means: endpoint
    order: [[ClusterIP], [LoadBalancer]]
    example: {from: ClusterIP, to: LoadBalancer}
  - attribute: loadBalancerSourceRanges
    means: fence
    safe: narrower
    example: {from: [203.0.113.0/24], to: []}
  - attribute: [persistence.enabled, persistentVolume.enabled]
    named: [persistence.enabled, persistentVolume.enabled, primary.persistence.enabled]
    means: part
    safe: on
    example: {from: true, to: false}
  - attribute: [persistence.size, persistentVolume.size]
    named: [persistence.size, persistentVolume.size, primary.persistence.size]
    means: storage-size
    safe: higher
    example: {from: 20Gi, to: 10Gi}
  - attribute: [networkPolicy.enabled, runAsNonRoot, readOnlyRootFilesystem]
    named: networkPolicy.enabled
    means: hardening
    safe: on
    example: {from: true, to: false}
  - attribute: [podDisruptionBudget.enabled, pdb.create]
    named: [podDisruptionBudget.enabled, pdb.create]
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - attribute: maxUnavailable
    means: redundancy
    safe: lower
    example: {from: 1, to: 3}
  - attribute: serviceMonitor.enabled
    named: serviceMonitor.enabled
    means: logging
    safe: on
    example: {from: true, to: false}
  - attribute: capabilities.drop
    means: hardening
    safe: more
    example: {from: [ALL], to: []}
  - attribute: [hostNetwork, hostPID, hostIPC]
    means: hardening
    safe: off
    example: {from: false, to: true}
