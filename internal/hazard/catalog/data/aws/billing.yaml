types:
  - type: [aws_billing_view, aws_ce_cost_category, aws_ce_cost_allocation_tag]
    class: cosmetic
  - type: [aws_budgets_budget_action, aws_invoicing_invoice_unit, aws_computeoptimizer_enrollment_status,
           aws_costoptimizationhub_enrollment_status, aws_servicequotas_auto_management, aws_servicequotas_template_association,
           aws_licensemanager_association]
    class: config
  - type: [aws_bcmdataexports_export, aws_cur_report_definition]
    class: config
    traits: [joins]
  - type: aws_ce_anomaly_subscription
    class: guard
    guards: alerting

settings:
  - type: aws_budgets_budget
    attribute: cost_types.*
    means: tuning
    example: {from: false, to: true}
  - type: aws_budgets_budget
    attribute: limit_amount
    means: tuning
    example: {from: "1000", to: "1200"}
  - type: aws_budgets_budget
    attribute: [subscriber_email_addresses, subscriber_sns_topic_arns]
    means: alerting
    safe: more
    example: {from: [finance@example.com], to: []}
