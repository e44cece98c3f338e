# A module is known by its short name, after "ansible_".
types:
  - type: [ansible_package, ansible_apt, ansible_apt_rpm, ansible_dnf, ansible_dnf5, ansible_yum, ansible_zypper, ansible_apk,
           ansible_pacman, ansible_portage, ansible_pkgng, ansible_snap, ansible_flatpak, ansible_homebrew, ansible_pip, ansible_pipx,
           ansible_npm, ansible_gem, ansible_win_chocolatey]
    traits: [host-package]
  - type: [ansible_service, ansible_systemd, ansible_systemd_service, ansible_sysvinit, ansible_supervisorctl, ansible_runit,
           ansible_openrc, ansible_launchd, ansible_win_service]
    traits: [host-service]
  - type: [ansible_user, ansible_group, ansible_win_user, ansible_win_group]
    traits: [host-account]
  - type: [ansible_copy, ansible_template, ansible_file, ansible_lineinfile, ansible_blockinfile, ansible_replace, ansible_ini_file,
           ansible_xml, ansible_assemble, ansible_win_copy, ansible_win_template, ansible_win_file, ansible_win_lineinfile]
    traits: [host-file]
  - type: [ansible_filesystem, ansible_parted, ansible_lvg, ansible_lvol, ansible_zfs, ansible_zpool, ansible_luks_device,
           ansible_btrfs_subvolume, ansible_vdo, ansible_win_format, ansible_win_partition]
    traits: [host-disk, host-data]
  - type: [ansible_mysql_db, ansible_mariadb_db, ansible_mssql_db, ansible_postgresql_db, ansible_postgresql_schema,
           ansible_postgresql_table, ansible_docker_volume, ansible_podman_volume, ansible_*_bucket]
    traits: [host-data]
