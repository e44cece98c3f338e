types:
  - type: [kubernetes_secret_v1_data, kubernetes_secret]
    class: access
    traits: [secret]
  - type: [kubernetes_cluster_role_binding, kubernetes_cluster_role, kubernetes_role_binding, kubernetes_role]
    class: access
    traits: [grant]
  - type: [kubernetes_service_account, kubernetes_default_service_account, kubernetes_authorization_policy, kubernetes_external_secret,
           kubernetes_sealed_secret, kubernetes_secret_store, kubernetes_cluster_secret_store]
    class: access
  - type: [kubernetes_validating_webhook_configuration, kubernetes_mutating_webhook_configuration, kubernetes_validating_admission_policy,
           kubernetes_validating_admission_policy_binding, kubernetes_cluster_policy, kubernetes_constraint_template,
           kubernetes_pod_security_policy]
    class: guard
    guards: restriction
  - type: kubernetes_peer_authentication
    class: guard
    guards: encryption
  - type: kubernetes_request_authentication
    class: guard
    guards: authentication
  - type: [kubernetes_labels, kubernetes_annotations]
    class: access
    traits: [membership]

settings:
  - attribute: [failure_policy, failurePolicy]
    means: restriction
    order: [[Fail], [Ignore]]
    example: {from: Fail, to: Ignore}
  - attribute: [validationFailureAction, failureAction, enforcementAction]
    means: restriction
    order: [[Enforce, deny], [Audit, warn, dryrun]]
    example: {from: Enforce, to: Audit}
  - type: kubernetes_peer_authentication
    attribute: mtls.mode
    means: encryption
    order: [[STRICT], [PERMISSIVE], [DISABLE]]
    example: {from: STRICT, to: DISABLE}
  - key: pod-security.kubernetes.io/enforce
    means: boundary
    order: [[restricted], [baseline], [privileged]]
    example: {from: restricted, to: privileged}
  - key: pod-security.kubernetes.io/enforce
    means: boundary
    safe: more
    example: {from: restricted, to: null}
