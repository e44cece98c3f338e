types:
  - type: [azurerm_data_factory, azurerm_ai_foundry, azurerm_cognitive_account, azurerm_ai_services, azurerm_purview_account]
    class: data
    traits: [container]
  - type: [azurerm_synapse_sql_pool, azurerm_digital_twins_instance, azurerm_healthcare_fhir_service, azurerm_healthcare_dicom_service,
           azurerm_healthcare_service, azurerm_video_indexer_account]
    class: data
  - type: [azurerm_data_factory_integration_runtime_*, azurerm_synapse_integration_runtime_*, azurerm_stream_analytics_job,
           azurerm_stream_analytics_cluster, azurerm_machine_learning_compute_cluster, azurerm_machine_learning_inference_cluster,
           azurerm_fabric_capacity, azurerm_powerbi_embedded, azurerm_maps_account]
    class: traffic
  - type: [azurerm_data_factory_linked_*, azurerm_synapse_linked_service, azurerm_stream_analytics_output_*,
           azurerm_stream_analytics_*_input_*, azurerm_stream_analytics_job_storage_account, azurerm_machine_learning_datastore_*,
           azurerm_machine_learning_workspace_network_outbound_rule_*, azurerm_digital_twins_endpoint_*,
           azurerm_healthcare_medtech_service_fhir_destination]
    class: traffic
    traits: [joins]
  - type: azurerm_data_share_dataset_*
    class: access
  - type: [azurerm_data_factory_trigger_*, azurerm_kusto_attached_database_configuration]
    class: config
    traits: [joins]
  - type: [azurerm_data_factory_dataset_*, azurerm_data_factory_custom_dataset, azurerm_data_factory_*data_flow,
           azurerm_data_factory_pipeline, azurerm_stream_analytics_function_*, azurerm_synapse_sql_pool_workload_*]
    class: config
  - type: azurerm_kusto_script
    class: config
    traits: [job]
  - type: azurerm_cognitive_account_rai_*
    class: guard
    guards: restriction

settings:
  - type: azurerm_data_factory_trigger_*
    attribute: activated
    means: running
    safe: on
    example: {from: true, to: false}
  - type: azurerm_data_factory_*
    attribute: [.folder, .annotations]
    means: cosmetic
    example: {from: Sales, to: Finance}
  - type: azurerm_cognitive_account_rai_policy
    attribute: [filter_enabled, block_enabled]
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: azurerm_cognitive_deployment
    attribute: model.version
    means: release
    example: {from: "2024-08-06", to: "2024-11-20"}
  - type: azurerm_cognitive_deployment
    attribute: rai_policy_name
    means: restriction
    safe: more
    example: {from: strict, to: null}
  - type: [azurerm_cognitive_account, azurerm_ai_services]
    attribute: .fqdns
    means: allow-list
    safe: fewer
    example: {from: [api.example.com], to: [api.example.com, example.org]}
  - type: azurerm_cognitive_*
    attribute: dynamic_throttling_enabled
    means: tuning
    example: {from: false, to: true}
  - type: azurerm_machine_learning_workspace
    attribute: isolation_mode
    means: restriction
    order: [[AllowOnlyApprovedOutbound], [AllowInternetOutbound], [Disabled]]
    example: {from: AllowOnlyApprovedOutbound, to: Disabled}
  - type: azurerm_machine_learning_compute_cluster
    attribute: ssh_public_access_enabled
    means: endpoint
    safe: off
    example: {from: false, to: true}
  - type: azurerm_databricks_workspace
    attribute: [default_storage_firewall_enabled, automatic_cluster_update_enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: azurerm_kusto_database
    attribute: soft_delete_period
    means: retention
    safe: higher
    example: {from: P365D, to: P31D}
  - type: azurerm_kusto_database
    attribute: hot_cache_period
    means: tuning
    example: {from: P31D, to: P7D}
  - type: azurerm_kusto_cluster
    attribute: purge_enabled
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
