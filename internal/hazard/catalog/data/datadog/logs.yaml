types:
  - type: datadog_logs_index
    class: data
    traits: [passing-data]
  - type: datadog_logs_archive
    class: guard
    guards: logging
    traits: [joins]
  - type: [datadog_apm_retention_filter, datadog_rum_retention_filter]
    class: guard
    guards: logging
  - type: [datadog_logs_custom_pipeline, datadog_logs_integration_pipeline, datadog_logs_pipeline_order, datadog_logs_index_order,
           datadog_logs_archive_order, datadog_logs_metric, datadog_spans_metric, datadog_rum_metric, datadog_metric_tag_configuration]
    class: config

settings:
  - type: datadog_logs_index
    attribute: exclusion_filter.is_enabled
    means: logging
    safe: off
    example: {from: false, to: true}
  - type: datadog_logs_index
    attribute: exclusion_filter.filter.sample_rate
    means: logging
    safe: lower
    example: {from: 0.5, to: 1}
  - type: datadog_logs_index
    attribute: exclusion_filter.filter.query
    means: logging
    safe: fewer
    example: {from: "status:debug", to: "*"}
  - type: datadog_logs_index
    attribute: exclusion_filter.name
    means: cosmetic
    example: {from: debug, to: Debug logs}
  - type: datadog_logs_index
    attribute: daily_limit
    means: logging
    safe: higher
    example: {from: 200000000, to: 1000000}
  - type: datadog_logs_index
    attribute: disable_daily_limit
    means: unknown
    example: {from: false, to: true}
  - type: datadog_logs_archive
    attribute: [bucket, storage_account]
    means: recipient
    example: {from: acme-logs, to: other-logs}
  - type: datadog_apm_retention_filter
    attribute: [.rate, trace_rate]
    means: logging
    safe: higher
    example: {from: "1.0", to: "0.1"}
  - type: datadog_logs_custom_pipeline
    attribute: [grok_parser.samples, grok_parser.name, attribute_remapper.name, date_remapper.name, status_remapper.name,
                service_remapper.name, message_remapper.name, category_processor.name, url_parser.name]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: datadog_logs_archive
    attribute: [include_tags, rehydration_tags, rehydration_max_scan_size_in_gb]
    means: tuning
    example: {from: 100, to: 200}
  - type: datadog_logs_index
    attribute: [daily_limit_warning_threshold_percentage, daily_limit_reset.*]
    means: tuning
    example: {from: 80, to: 70}
  - type: datadog_logs_custom_destination
    attribute: [http_destination.endpoint, splunk_destination.endpoint, elasticsearch_destination.endpoint]
    means: recipient
    example: {from: "https://a.example.com", to: "https://b.example.org"}
