types:
  - type: [aws_bedrock_custom_model, aws_bedrockagent_knowledge_base, aws_bedrockagentcore_memory, aws_comprehend_*,
           aws_sagemaker_feature_group, aws_sagemaker_space, aws_sagemaker_domain, aws_sagemaker_notebook_instance,
           aws_sagemaker_model_package_group, aws_sagemaker_mlflow_tracking_server, aws_sagemaker_hub, aws_transcribe_language_model]
    class: data
  - type: [aws_bedrock_provisioned_model_throughput, aws_bedrockagent_agent, aws_bedrockagent_agent_alias,
           aws_bedrockagent_agent_action_group, aws_bedrockagent_flow, aws_bedrockagentcore_agent_runtime, aws_bedrockagentcore_browser,
           aws_bedrockagentcore_code_interpreter, aws_bedrockagentcore_harness, aws_lex_bot, aws_lexv2models_bot, aws_lex_bot_alias,
           aws_qbusiness_application, aws_kendra_experience, aws_rekognition_stream_processor]
    class: traffic
  - type: [aws_bedrockagent_data_source, aws_kendra_data_source, aws_bedrockagent_agent_knowledge_base_association]
    class: traffic
    traits: [joins]
  - type: [aws_bedrockagent_prompt, aws_bedrockagentcore_memory_strategy, aws_sagemaker_model, aws_sagemaker_algorithm,
           aws_sagemaker_image, aws_sagemaker_image_version, aws_sagemaker_code_repository, aws_sagemaker_device,
           aws_sagemaker_device_fleet, aws_sagemaker_human_task_ui, aws_sagemaker_pipeline, aws_lex_intent, aws_lex_slot_type,
           aws_lexv2models_intent, aws_lexv2models_slot_type, aws_lexv2models_slot, aws_lexv2models_bot_locale,
           aws_lexv2models_bot_version, aws_transcribe_*vocabulary*, aws_kendra_faq, aws_kendra_thesaurus,
           aws_kendra_query_suggestions_block_list]
    class: config
  - type: [aws_sagemaker_training_job, aws_sagemaker_hyper_parameter_tuning_job, aws_sagemaker_labeling_job,
           aws_sagemaker_model_card_export_job]
    class: config
    traits: [job]
  - type: aws_sagemaker_model_card
    class: cosmetic
  - type: [aws_sagemaker_workforce, aws_sagemaker_workteam]
    class: access

settings:
  - type: aws_sagemaker_notebook_instance
    attribute: [direct_internet_access, root_access]
    means: hardening
    safe: off
    example: {from: Disabled, to: Enabled}
  - type: aws_sagemaker_domain
    attribute: app_network_access_type
    means: hardening
    order: [[vpc only], [public internet only]]
    example: {from: VpcOnly, to: PublicInternetOnly}
  - type: aws_sagemaker_*
    attribute: minimum_instance_metadata_service_version
    means: authentication
    safe: higher
    example: {from: "2", to: "1"}
  - type: aws_sagemaker_notebook_instance
    attribute: .instance_type
    means: machine-size
    example: {from: ml.t3.medium, to: ml.m5.xlarge}
  - type: aws_sagemaker_endpoint
    attribute: endpoint_config_name
    means: release
    example: {from: model-7, to: model-8}
  - type: aws_bedrock_guardrail
    attribute: [input_enabled, output_enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: aws_bedrock_guardrail
    attribute: [input_strength, output_strength]
    means: hardening
    order: [[high], [medium], [low], [none]]
    example: {from: HIGH, to: LOW}
  - type: aws_bedrock_model_invocation_logging_configuration
    attribute: [text_data_delivery_enabled, image_data_delivery_enabled, video_data_delivery_enabled, embedding_data_delivery_enabled]
    means: logging
    safe: on
    example: {from: true, to: false}
  - type: aws_bedrockagent_agent
    attribute: guardrail_identifier
    means: hardening
    safe: on
    example: {from: gr1a2b3c, to: null}
  - type: [aws_bedrockagent_agent*, aws_lex_*]
    attribute: [prepare_agent, create_version]
    means: tuning
    example: {from: false, to: true}
  - type: aws_bedrockagentcore_harness
    attribute: outbound_auth.none
    means: authentication
    safe: off
    example: {from: false, to: true}
