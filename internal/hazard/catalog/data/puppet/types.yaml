# A type is known by its name in lower case, after "puppet_".
types:
  - type: [puppet_*_database, puppet_logical_volume, puppet_volume_group, puppet_physical_volume, puppet_filesystem, puppet_zfs,
           puppet_zpool, puppet_docker_volume, puppet_rabbitmq_vhost, puppet_rabbitmq_queue]
    traits: [host-data]
