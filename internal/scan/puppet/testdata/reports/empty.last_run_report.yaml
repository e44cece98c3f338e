--- !ruby/object:Puppet::Transaction::Report
host: tiny1.example.test
time: '2026-12-26T09:24:53.365701004+00:00'
configuration_version: 1798277092
transaction_uuid: 9b60ac53-8ad4-4ec9-9571-ab75005e7c19
report_format: 12
puppet_version: 7.23.0
status: unchanged
transaction_completed: true
noop: true
noop_pending: false
environment: production
logs:
- level: notice
  message: Applied catalog in 0.01 seconds
  source: Puppet
  tags:
  - notice
  time: '2026-12-26T09:24:53.376485986+00:00'
  file:
  line:
metrics:
  resources:
    name: resources
    label: Resources
    values:
    - - total
      - Total
      - 7
    - - skipped
      - Skipped
      - 0
    - - failed
      - Failed
      - 0
    - - failed_to_restart
      - Failed to restart
      - 0
    - - restarted
      - Restarted
      - 0
    - - changed
      - Changed
      - 0
    - - out_of_sync
      - Out of sync
      - 0
    - - scheduled
      - Scheduled
      - 0
    - - corrective_change
      - Corrective change
      - 0
  time:
    name: time
    label: Time
    values:
    - - schedule
      - Schedule
      - 0.000134751
    - - filebucket
      - Filebucket
      - 2.9734e-05
    - - config_retrieval
      - Config retrieval
      - 1.418757467
    - - transaction_evaluation
      - Transaction evaluation
      - 0.0028252849999717
    - - catalog_application
      - Catalog application
      - 0.0071613790000810695
    - - total
      - Total
      - 0.010891281
  changes:
    name: changes
    label: Changes
    values:
    - - total
      - Total
      - 0
  events:
    name: events
    label: Events
    values:
    - - total
      - Total
      - 0
    - - failure
      - Failure
      - 0
    - - success
      - Success
      - 0
resource_statuses:
  Schedule[puppet]:
    title: puppet
    file:
    line:
    resource: Schedule[puppet]
    resource_type: Schedule
    provider_used:
    containment_path:
    - Schedule[puppet]
    evaluation_time: 3.8668e-05
    tags:
    - schedule
    - puppet
    time: '2026-12-26T09:24:53.373104523+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: false
    change_count: 0
    out_of_sync_count: 0
    events: []
    corrective_change: false
  Schedule[hourly]:
    title: hourly
    file:
    line:
    resource: Schedule[hourly]
    resource_type: Schedule
    provider_used:
    containment_path:
    - Schedule[hourly]
    evaluation_time: 2.0601e-05
    tags:
    - schedule
    - hourly
    time: '2026-12-26T09:24:53.373181828+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: false
    change_count: 0
    out_of_sync_count: 0
    events: []
    corrective_change: false
  Schedule[daily]:
    title: daily
    file:
    line:
    resource: Schedule[daily]
    resource_type: Schedule
    provider_used:
    containment_path:
    - Schedule[daily]
    evaluation_time: 2.1662e-05
    tags:
    - schedule
    - daily
    time: '2026-12-26T09:24:53.373274607+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: false
    change_count: 0
    out_of_sync_count: 0
    events: []
    corrective_change: false
  Schedule[weekly]:
    title: weekly
    file:
    line:
    resource: Schedule[weekly]
    resource_type: Schedule
    provider_used:
    containment_path:
    - Schedule[weekly]
    evaluation_time: 1.8638e-05
    tags:
    - schedule
    - weekly
    time: '2026-12-26T09:24:53.373331992+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: false
    change_count: 0
    out_of_sync_count: 0
    events: []
    corrective_change: false
  Schedule[monthly]:
    title: monthly
    file:
    line:
    resource: Schedule[monthly]
    resource_type: Schedule
    provider_used:
    containment_path:
    - Schedule[monthly]
    evaluation_time: 1.7336e-05
    tags:
    - schedule
    - monthly
    time: '2026-12-26T09:24:53.373383228+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: false
    change_count: 0
    out_of_sync_count: 0
    events: []
    corrective_change: false
  Schedule[never]:
    title: never
    file:
    line:
    resource: Schedule[never]
    resource_type: Schedule
    provider_used:
    containment_path:
    - Schedule[never]
    evaluation_time: 1.7846e-05
    tags:
    - schedule
    - never
    time: '2026-12-26T09:24:53.373430649+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: false
    change_count: 0
    out_of_sync_count: 0
    events: []
    corrective_change: false
  Filebucket[puppet]:
    title: puppet
    file:
    line:
    resource: Filebucket[puppet]
    resource_type: Filebucket
    provider_used:
    containment_path:
    - Filebucket[puppet]
    evaluation_time: 2.9734e-05
    tags:
    - filebucket
    - puppet
    time: '2026-12-26T09:24:53.373516016+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: false
    change_count: 0
    out_of_sync_count: 0
    events: []
    corrective_change: false
corrective_change: false
catalog_uuid: 12a18323-2f86-405e-b141-6681c8843f72
cached_catalog_status: not_used
