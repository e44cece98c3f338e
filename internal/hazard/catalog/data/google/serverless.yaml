types:
  - type: [google_cloud_run_v2_service, google_cloud_run_service]
    class: traffic
    traits: [workload]
  - type: [google_cloudfunctions2_function, google_cloudfunctions_function]
    class: traffic

settings:
  - type: google_cloud_run_v2_service
    attribute: invoker_iam_disabled
    means: authentication
    safe: off
    example: {from: false, to: true}
  - type: google_cloud_run*_service
    attribute: traffic.percent
    means: destination
    example: {from: 100, to: 0}
  - type: google_cloud_scheduler_job
    attribute: paused
    means: running
    safe: off
    example: {from: false, to: true}
  - type: google_cloud*
    attribute: [ingress, ingress_settings]
    means: exposure
    unsafe: [ingress_traffic_all, allow_all]
    usual: true
    example: {from: INGRESS_TRAFFIC_INTERNAL_ONLY, to: INGRESS_TRAFFIC_ALL}
