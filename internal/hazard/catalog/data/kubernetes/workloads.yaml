types:
  # A kubernetes_manifest is known by its kind, and spells its attributes in camel case.
  - type: [kubernetes_deployment, kubernetes_stateful_set, kubernetes_daemon_set, kubernetes_daemonset]
    class: traffic
    traits: [workload]
  - type: [kubernetes_pod, kubernetes_replica_set, kubernetes_replication_controller, kubernetes_rollout, kubernetes_helm_release]
    class: traffic
  - type: kubernetes_job
    traits: [job]
  - type: [kubernetes_node_taint, kubernetes_node]
    traits: [node]
  - type: [kubernetes_config_map, kubernetes_config_map_v1_data, kubernetes_horizontal_pod_autoscaler, kubernetes_vertical_pod_autoscaler,
           kubernetes_scaled_object, kubernetes_priority_class, kubernetes_runtime_class]
    class: config
  - type: kubernetes_pod_disruption_budget
    class: guard
    guards: redundancy
  - type: [kubernetes_resource_quota, kubernetes_limit_range]
    class: guard
    guards: restriction
  - type: [kubernetes_prometheus_rule, kubernetes_alertmanager_config]
    class: guard
    guards: alerting
  - type: [kubernetes_service_monitor, kubernetes_pod_monitor]
    class: guard
    guards: logging

settings:
  - attribute: replicas
    means: headcount
    safe: higher
    example: {from: 4, to: 3}
  - type: [kubernetes_horizontal_pod_autoscaler, kubernetes_scaled_object]
    attribute: [min_replicas, max_replicas, minReplicas, maxReplicas, minReplicaCount, maxReplicaCount]
    means: capacity
    safe: higher
    example: {from: 4, to: 3}
  - type: kubernetes_horizontal_pod_autoscaler
    attribute: [average_utilization, averageUtilization, target_cpu_utilization_percentage]
    means: tuning
    example: {from: 70, to: 60}
  - attribute: [container.image, containers.image]
    means: release
    example: {from: "shop:1.4.0", to: "shop:1.5.0"}
  - attribute: [spec.suspend, spec.paused]
    means: running
    safe: off
    example: {from: false, to: true}
  - attribute: [revision_history_limit, revisionHistoryLimit, successful_jobs_history_limit, failed_jobs_history_limit,
                successfulJobsHistoryLimit, failedJobsHistoryLimit, max_surge, maxSurge, backoff_limit, backoffLimit,
                ttl_seconds_after_finished, ttlSecondsAfterFinished]
    means: tuning
    example: {from: 10, to: 5}
  - attribute: [max_unavailable, maxUnavailable]
    means: redundancy
    safe: lower
    example: {from: 1, to: 3}
  - attribute: [min_available, minAvailable]
    means: redundancy
    safe: higher
    example: {from: 2, to: 1}
  - attribute: strategy.type
    means: redundancy
    order: [[RollingUpdate], [Recreate]]
    example: {from: RollingUpdate, to: Recreate}
  - attribute: [image_pull_policy, imagePullPolicy]
    means: tuning
    example: {from: Always, to: IfNotPresent}
  - attribute: [restart_policy, restartPolicy, max_skew, maxSkew]
    means: unknown
    example: {from: Always, to: Never}
  - attribute: [run_as_non_root, runAsNonRoot, read_only_root_filesystem, readOnlyRootFilesystem]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - attribute: [allow_privilege_escalation, allowPrivilegeEscalation, automount_service_account_token, automountServiceAccountToken,
                share_process_namespace, shareProcessNamespace]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - attribute: capabilities.drop
    means: hardening
    safe: more
    example: {from: [ALL], to: []}
  - attribute: capabilities.add
    means: privilege
    safe: fewer
    example: {from: [], to: [NET_ADMIN]}
  - attribute: [seccomp_profile.type, seccompProfile.type, appArmorProfile.type]
    means: hardening
    unsafe: unconfined
    example: {from: RuntimeDefault, to: Unconfined}
  - attribute: [volume_mount.read_only, volumeMounts.readOnly]
    means: restriction
    safe: on
    example: {from: true, to: false}
  - key: [description, kubernetes.io/description, kubernetes.io/change-cause, a8r.io/description, a8r.io/owner, a8r.io/runbook,
          a8r.io/chat]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - attribute: [readiness_probe.failure_threshold, liveness_probe.failure_threshold, startup_probe.failure_threshold,
                readinessProbe.failureThreshold, livenessProbe.failureThreshold, startupProbe.failureThreshold]
    means: capacity
    safe: higher
    example: {from: 5, to: 3}
  - type: kubernetes_horizontal_pod_autoscaler
    attribute: [stabilization_window_seconds, stabilizationWindowSeconds]
    means: tuning
    example: {from: 300, to: 600}
  - type: kubernetes_resource_quota
    attribute: hard.*
    means: capacity
    safe: higher
    example: {from: 80, to: 60}
  - attribute: [security_context.run_as_user, securityContext.runAsUser]
    means: hardening
    unsafe: "0"
    example: {from: 1000, to: 0}
  - key: prometheus.io/scrape
    means: logging
    safe: on
    example: {from: "true", to: "false"}

starts:
  - type: kubernetes_priority_class
    attribute: [.global_default, globalDefault]
    is: "true"
    means: unknown
