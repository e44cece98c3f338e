types:
  - type: [azurerm_linux_virtual_machine, azurerm_windows_virtual_machine, azurerm_virtual_machine, azurerm_*_virtual_machine_scale_set,
           azurerm_virtual_machine_scale_set, azurerm_dedicated_host, azurerm_batch_account, azurerm_virtual_desktop_workspace,
           azurerm_virtual_desktop_application, azurerm_virtual_machine_data_disk_attachment, azurerm_service_fabric_cluster,
           azurerm_service_fabric_managed_cluster]
    class: traffic
  - type: [azurerm_snapshot, azurerm_managed_disk, azurerm_image, azurerm_shared_image, azurerm_shared_image_version,
           azurerm_virtual_machine_implicit_data_disk_from_source]
    class: data
  - type: [azurerm_shared_image_gallery, azurerm_dev_test_lab, azurerm_vmware_private_cloud]
    class: data
    traits: [container]
  - type: [azurerm_availability_set, azurerm_proximity_placement_group, azurerm_capacity_reservation, azurerm_capacity_reservation_group,
           azurerm_dedicated_host_group, azurerm_gallery_application, azurerm_gallery_application_version, azurerm_batch_application,
           azurerm_maintenance_configuration, azurerm_maintenance_assignment_*, azurerm_virtual_desktop_scaling_plan,
           azurerm_dev_center_catalog, azurerm_dev_center_*environment_type, azurerm_dev_center_gallery, azurerm_load_test]
    class: config
  # An extension runs as root on the machine, and a schedule shuts it down.
  - type: [azurerm_virtual_machine_extension, azurerm_virtual_machine_scale_set_extension, azurerm_arc_machine_extension,
           azurerm_stack_hci_extension, azurerm_virtual_machine_gallery_application_assignment,
           azurerm_dev_test_global_vm_shutdown_schedule, azurerm_dev_test_schedule, azurerm_*_packet_capture, azurerm_chaos_studio_*,
           azurerm_*_automanage_configuration_assignment]
    class: config
    traits: [joins]
  - type: [azurerm_virtual_machine_run_command, azurerm_batch_job]
    class: config
    traits: [job]
  - type: [azurerm_disk_encryption_set, azurerm_policy_virtual_machine_configuration_assignment]
    class: guard
    guards: hardening
  - type: azurerm_virtual_desktop_host_pool_registration_info
    class: access

settings:
  - type: [azurerm_linux_virtual_machine, azurerm_windows_virtual_machine, azurerm_virtual_machine]
    attribute: [.size, .user_data, .vm_size]
    means: machine-size
    example: {from: Standard_B2s, to: Standard_D4s_v5}
  - type: [azurerm_linux_virtual_machine_scale_set, azurerm_windows_virtual_machine_scale_set]
    attribute: .sku
    means: machine-size
    example: {from: Standard_B2s, to: Standard_D4s_v5}
  - type: azurerm_*_virtual_machine_scale_set
    attribute: [source_image_id, source_image_reference.version]
    means: release
    example: {from: 1.4.0, to: 1.5.0}
  - attribute: [automatic_updates_enabled, enable_automatic_updates, enable_automatic_upgrades, automatic_upgrade_enabled,
                automatic_os_upgrade, enable_automatic_os_upgrade, vm_agent_platform_updates_enabled, hotpatching_enabled,
                trusted_launch_enabled, scheduled_agent_updates.enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - attribute: [patch_mode, patch_assessment_mode]
    means: hardening
    order: [[AutomaticByPlatform, AutomaticByOS], [ImageDefault, Manual]]
    example: {from: AutomaticByPlatform, to: ImageDefault}
  - attribute: [allow_extension_operations, extension_operations_enabled]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - attribute: [automatic_instance_repair.enabled, auto_replace_on_failure]
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - attribute: [delete_os_disk_on_termination, delete_data_disks_on_termination]
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - attribute: admin_ssh_key.public_key
    means: privilege
    safe: fewer
    example: {from: null, to: ssh-ed25519 AAAAC3Nz}
  - attribute: [on_demand_bursting_enabled, performance_plus_enabled, optimized_frequent_attach_enabled, start_vm_on_connect,
                prioritize_unhealthy_instances_enabled]
    means: tuning
    example: {from: false, to: true}
  - attribute: extensions_time_budget
    means: tuning
    example: {from: PT1H30M, to: PT1H}
  - attribute: [cross_zone_upgrades_enabled, trusted_launch_supported, confidential_vm_supported, allow_claim, validate_environment]
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_managed_disk
    attribute: [disk_iops_read_write, disk_mbps_read_write, disk_iops_read_only, disk_mbps_read_only]
    means: capacity
    safe: higher
    example: {from: 5000, to: 3000}
  - type: [azurerm_managed_disk, azurerm_snapshot]
    attribute: network_access_policy
    means: endpoint
    order: [[DenyAll, AllowPrivate], [AllowAll]]
    example: {from: DenyAll, to: AllowAll}
  - type: [azurerm_managed_disk, azurerm_snapshot]
    attribute: disk_encryption_key.secret_url
    means: encryption
    safe: more
    example: {from: "https://shop.vault.azure.net/secrets/disk", to: null}
  - type: azurerm_managed_disk
    attribute: storage_account_type
    means: machine-size
    example: {from: Premium_LRS, to: Standard_LRS}
  - type: azurerm_shared_image_gallery
    attribute: sharing.permission
    means: exposure
    unsafe: community
    example: {from: Private, to: Community}
  - type: azurerm_dev_test_global_vm_shutdown_schedule
    attribute: .enabled
    means: running
    safe: off
    example: {from: false, to: true}
  - type: azurerm_stack_hci_deployment_setting
    attribute: [bitlocker_boot_volume_enabled, bitlocker_data_volume_enabled]
    means: encryption
    safe: on
    example: {from: true, to: false}
  - type: azurerm_stack_hci_deployment_setting
    attribute: [credential_guard_enabled, drift_control_enabled, side_channel_mitigation_enabled, wdac_enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: [azurerm_linux_virtual_machine_scale_set, azurerm_windows_virtual_machine_scale_set]
    attribute: [pause_time_between_batches, scale_in.rule, .overprovision, maximum_surge_instances_enabled, resilient_vm_creation_enabled,
                resilient_vm_deletion_enabled]
    means: tuning
    example: {from: Default, to: OldestVM}
  - type: azurerm_dev_test_global_vm_shutdown_schedule
    attribute: .daily_recurrence_time
    means: tuning
    example: {from: "1900", to: "2000"}

starts:
  - type: azurerm_linux_virtual_machine*
    attribute: .disable_password_authentication
    is: "false"
    means: hardening
