types:
  - type: [google_composer_environment, google_dataproc_metastore_service, google_looker_instance, google_notebooks_instance,
           google_workbench_instance, google_notebooks_runtime, google_vertex_ai_featurestore, google_vertex_ai_featurestore_entitytype,
           google_vertex_ai_tensorboard, google_dataform_folder]
    class: data
  - type: [google_dataflow_job, google_dataplex_lake, google_dataplex_task, google_dataproc_metastore_federation,
           google_dataproc_gdc_spark_application, google_dataproc_gdc_application_environment, google_colab_runtime,
           google_ml_engine_model, google_document_ai_processor, google_vertex_ai_reasoning_engine,
           google_vertex_ai_index_endpoint_deployed_index, google_vertex_ai_feature_online_store_featureview,
           google_discovery_engine_chat_engine, google_discovery_engine_search_engine, google_discovery_engine_recommendation_engine,
           google_dialogflow_cx_agent, google_dialogflow_cx_environment, google_dialogflow_agent, google_dialogflow_environment]
    class: traffic
  - type: google_composer_user_workloads_secret
    class: access
    traits: [secret]
  - type: [google_composer_user_workloads_config_map, google_dataplex_asset, google_dataplex_aspect_type, google_dataplex_datascan,
           google_dataplex_entry, google_dataplex_entry_group, google_dataplex_entry_type, google_data_catalog_entry,
           google_data_catalog_entry_group, google_data_catalog_tag, google_notebooks_environment, google_dialogflow_cx_entity_type,
           google_dialogflow_cx_intent, google_dialogflow_cx_generator, google_dialogflow_cx_version, google_dialogflow_entity_type,
           google_dialogflow_intent, google_dialogflow_generator, google_dialogflow_version, google_dialogflow_cx_flow,
           google_dialogflow_cx_page, google_dialogflow_cx_playbook, google_dialogflow_cx_test_case,
           google_contact_center_insights_*_rule, google_contact_center_insights_qa_*, google_discovery_engine_control,
           google_discovery_engine_sitemap, google_discovery_engine_schema, google_document_ai_schema,
           google_document_ai_warehouse_document_schema, google_document_ai_processor_default_version, google_migration_center_*,
           google_apphub_*]
    class: config
  - type: [google_dataplex_glossary_category, google_dataplex_glossary_term, google_chronicle_dashboard_chart,
           google_contact_center_insights_view]
    class: cosmetic
  - type: google_chronicle_data_access_label
    class: access

settings:
  - type: google_composer_environment
    attribute: master_authorized_networks_config.enabled
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: google_composer_environment
    attribute: allowed_ip_range.value
    means: allow-list
    safe: fewer
    example: {from: null, to: 203.0.113.0/24}
  - type: google_composer_environment
    attribute: enable_private_environment
    means: endpoint
    safe: on
    example: {from: true, to: false}
  - type: google_composer_environment
    attribute: scheduled_snapshots_config.enabled
    means: backups
    safe: on
    example: {from: true, to: false}
  - type: google_composer_environment
    attribute: resilience_mode
    means: redundancy
    order: [[HIGH_RESILIENCE], [STANDARD_RESILIENCE]]
    example: {from: HIGH_RESILIENCE, to: STANDARD_RESILIENCE}
  - type: google_data_fusion_instance
    attribute: private_instance
    means: endpoint
    safe: on
    example: {from: true, to: false}
  - type: [google_dataflow_job, google_data_pipeline_pipeline]
    attribute: ip_configuration
    means: endpoint
    order: [[WORKER_IP_PRIVATE], [WORKER_IP_PUBLIC, WORKER_IP_UNSPECIFIED]]
    example: {from: WORKER_IP_PRIVATE, to: WORKER_IP_PUBLIC}
  - type: google_dataproc_cluster
    attribute: enable_kerberos
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: google_dataplex_datascan
    attribute: [strict_min_enabled, strict_max_enabled, ignore_null]
    means: unknown
    example: {from: false, to: true}
  - type: google_dataplex_task
    attribute: trigger_spec.disabled
    means: running
    safe: off
    example: {from: false, to: true}
  - type: [google_dialogflow_cx_*, google_ces_app]
    attribute: [redact, enable_redaction, enable_audio_redaction, enable_consent_based_redaction]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: google_gemini_*
    attribute: [enable_data_sharing, enable_preview_data_sharing, enable_customer_data_sharing]
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: [google_gemini_logging_setting, google_dialogflow_cx_*]
    attribute: [log_prompts_and_responses, enable_interaction_logging, enable_insights_export]
    means: unknown
    example: {from: false, to: true}
  - type: google_healthcare_fhir_store
    attribute: [disable_referential_integrity, default_search_handling_strict]
    means: unknown
    example: {from: false, to: true}
  - type: google_notebooks_instance
    attribute: no_remove_data_disk
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - type: [google_notebooks_instance, google_workbench_instance]
    attribute: disk_encryption
    means: hardening
    order: [[CMEK], [GMEK]]
    example: {from: CMEK, to: GMEK}
