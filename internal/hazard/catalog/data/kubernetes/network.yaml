types:
  - type: [kubernetes_service, kubernetes_ingress, kubernetes_ingress_class, kubernetes_gateway, kubernetes_certificate,
           kubernetes_issuer, kubernetes_cluster_issuer, kubernetes_destination_rule]
    class: traffic
  - type: kubernetes_service
    traits: [balanced-by-type]
  - type: [kubernetes_httproute, kubernetes_virtual_service, kubernetes_ingress_route, kubernetes_service_entry, kubernetes_endpoints,
           kubernetes_endpoint_slice, kubernetes_api_service]
    class: traffic
    traits: [joins]
  - type: [kubernetes_cilium_clusterwide_network_policy, kubernetes_cilium_network_policy, kubernetes_global_network_policy,
           kubernetes_network_policy]
    class: traffic
    traits: [network-policy]

settings:
  - type: kubernetes_service
    attribute: [load_balancer_source_ranges, loadBalancerSourceRanges]
    means: fence
    safe: narrower
    example: {from: [203.0.113.0/24], to: []}
  - type: kubernetes_ingress
    attribute: tls.hosts
    means: encryption
    safe: more
    example: {from: [shop.example.com], to: []}
  - attribute: [backend.service.name, backendRefs.name, external_name, externalName, destination.host]
    means: destination
    example: {from: shop, to: shop-canary}
  - key: [nginx.ingress.kubernetes.io/ssl-redirect, nginx.ingress.kubernetes.io/force-ssl-redirect]
    means: encryption
    safe: on
    example: {from: "true", to: "false"}
  - key: [nginx.ingress.kubernetes.io/auth-url, nginx.ingress.kubernetes.io/auth-type, alb.ingress.kubernetes.io/auth-type]
    means: authentication
    safe: on
    example: {from: basic, to: null}
  - key: [nginx.ingress.kubernetes.io/enable-modsecurity, alb.ingress.kubernetes.io/wafv2-acl-arn]
    means: detection
    safe: on
    example: {from: "true", to: null}
  - key: [istio-injection, linkerd.io/inject]
    means: hardening
    safe: on
    example: {from: enabled, to: disabled}
  - key: [nginx.ingress.kubernetes.io/auth-tls-verify-client, nginx.ingress.kubernetes.io/auth-tls-secret]
    means: authentication
    safe: on
    example: {from: "on", to: "off"}
  - key: [nginx.ingress.kubernetes.io/proxy-read-timeout, nginx.ingress.kubernetes.io/proxy-send-timeout,
          nginx.ingress.kubernetes.io/proxy-connect-timeout, nginx.ingress.kubernetes.io/proxy-buffer-size,
          nginx.ingress.kubernetes.io/proxy-buffering, nginx.ingress.kubernetes.io/cors-max-age]
    means: tuning
    example: {from: 60, to: 120}
  - key: nginx.ingress.kubernetes.io/proxy-body-size
    means: capacity
    safe: higher
    example: {from: 16m, to: 8m}
