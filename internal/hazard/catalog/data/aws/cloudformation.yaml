types:
  - type: [aws_cloudformation_stack, aws_cloudformation_stack_instances, aws_cloudformation_stack_set_instance,
           aws_serverlessapplicationrepository_cloudformation_stack, aws_servicecatalog_provisioned_product]
    class: data
    traits: [container]
  # A template can make anything, so a new stack is not judged.
  - type: [aws_cloudformation_stack, aws_cloudformation_stack_instances, aws_cloudformation_stack_set_instance,
           aws_serverlessapplicationrepository_cloudformation_stack, aws_servicecatalog_provisioned_product]
    traits: [joins]
  - type: [aws_servicecatalog_portfolio, aws_servicecatalog_product, aws_servicecatalog_provisioning_artifact,
           aws_servicecatalog_service_action, aws_servicecatalog_tag_option, aws_servicecatalog_tag_option_resource_association,
           aws_servicecatalog_budget_resource_association, aws_servicecatalog_product_portfolio_association]
    class: config
  - type: aws_servicecatalogappregistry_*
    class: cosmetic

settings:
  - type: aws_cloudformation_*
    attribute: [retain_stack, retain_stacks, retain_stacks_on_account_removal]
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - type: aws_cloudformation_stack
    attribute: [policy_body, policy_url]
    means: hardening
    safe: on
    example: {from: "https://example.com/policy.json", to: null}
