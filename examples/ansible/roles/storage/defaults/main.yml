# The folder that stands for /. It is empty on a real host.
storage_root: ""
storage_packages: []
storage_service: objstore
# 0 leaves systemd's own limit.
storage_open_files: 65536
storage_disks:
  - {name: sdb, size: 100Gi}
  - {name: sdc, size: 200Gi}
