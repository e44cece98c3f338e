types:
  - type: digitalocean_firewall
    class: traffic
    traits: [firewall]
  - type: digitalocean_record
    class: traffic
    traits: [dns-record]
  - type: digitalocean_domain
    class: traffic
    traits: [dns-zone]
  - type: [digitalocean_reserved_ip, digitalocean_floating_ip, digitalocean_reserved_ipv6]
    class: traffic
    traits: [public-address]
  - type: [digitalocean_database_cluster, digitalocean_database_db, digitalocean_database_kafka_topic, digitalocean_spaces_bucket,
           digitalocean_spaces_bucket_object, digitalocean_volume, digitalocean_*_snapshot, digitalocean_container_registry,
           digitalocean_nfs]
    class: data
  - type: [digitalocean_database_replica, digitalocean_database_connection_pool, digitalocean_*_assignment,
           digitalocean_volume_attachment, digitalocean_droplet_autoscale]
    class: traffic
  - type: digitalocean_database_firewall
    class: guard
    guards: restriction
  - type: [digitalocean_monitor_alert, digitalocean_uptime_*]
    class: guard
    guards: alerting
  - type: digitalocean_spaces_bucket_policy
    class: access
    traits: [grant]
  # Deleting a project moves what is in it to the default one.
  - type: [digitalocean_project, digitalocean_project_resources, digitalocean_tag, digitalocean_database_*_config]
    class: config

settings:
  # Firewalls and load balancers choose droplets by their tags.
  - type: [digitalocean_droplet, digitalocean_firewall]
    attribute: .tags
    means: unknown
    example: {from: [web], to: [web, bastion]}
  - type: [digitalocean_droplet, digitalocean_database_cluster]
    attribute: .size
    means: machine-size
    example: {from: s-2vcpu-4gb, to: s-1vcpu-1gb}
  - type: digitalocean_database_cluster
    attribute: .version
    means: engine-version
    example: {from: "15", to: "16"}
  - type: digitalocean_kubernetes_cluster
    attribute: .version
    means: cluster-version
    example: {from: 1.31.1-do.0, to: 1.32.1-do.0}
  - type: digitalocean_kubernetes_cluster
    attribute: destroy_all_associated_resources
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: [digitalocean_volume, digitalocean_database_cluster]
    attribute: storage_size_mib
    means: storage-size
    safe: higher
    example: {from: 61440, to: 30720}
  - type: digitalocean_volume
    attribute: .size
    means: storage-size
    safe: higher
    example: {from: 100, to: 50}
  - type: digitalocean_database_firewall
    attribute: rule.value
    means: allow-list
    safe: fewer
    example: {from: null, to: 198.51.100.4}
  - type: digitalocean_spaces_bucket
    attribute: expiration.days
    means: expiry
    example: {from: 365, to: 30}
  - type: digitalocean_spaces_bucket
    attribute: noncurrent_version_expiration.days
    means: version-expiry
    example: {from: 90, to: 7}
