types:
  - type: openstack_objectstorage_container_v1
    class: data
  - type: [openstack_networking_secgroup_rule_v2, openstack_compute_secgroup_v2]
    class: traffic
    traits: [firewall]

settings:
  - type: openstack_objectstorage_container_v1
    attribute: [container_read, container_write]
    means: exposure
    unsafe: ["*.r:*"]
    example: {from: null, to: ".r:*,.rlistings"}
