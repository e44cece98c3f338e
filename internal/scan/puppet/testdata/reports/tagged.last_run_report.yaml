--- !ruby/object:Puppet::Transaction::Report
host: tiny1.example.test
time: '2026-12-26T09:24:49.774855060+00:00'
configuration_version: 1798277088
transaction_uuid: 8c9451cd-cecb-43b8-8a3b-0134fcb2d767
report_format: 12
puppet_version: 7.23.0
status: unchanged
transaction_completed: true
noop: true
noop_pending: false
environment: production
logs:
- level: notice
  message: Applied catalog in 0.07 seconds
  source: Puppet
  tags:
  - notice
  time: '2026-12-26T09:24:49.853436330+00:00'
  file:
  line:
metrics:
  resources:
    name: resources
    label: Resources
    values:
    - - total
      - Total
      - 10
    - - skipped
      - Skipped
      - 9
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
    - - file
      - File
      - 0.00077266
    - - config_retrieval
      - Config retrieval
      - 1.443259635
    - - transaction_evaluation
      - Transaction evaluation
      - 0.06191676599996754
    - - catalog_application
      - Catalog application
      - 0.07168853100006345
    - - total
      - Total
      - 0.078761959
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
  File[/srv/demo/d/dir]:
    title: "/srv/demo/d/dir"
    file: "/srv/demo/a.pp"
    line: 1
    resource: File[/srv/demo/d/dir]
    resource_type: File
    provider_used: posix
    containment_path:
    - Stage[main]
    - Main
    - File[/srv/demo/d/dir]
    evaluation_time:
    tags:
    - file
    - class
    time: '2026-12-26T09:24:49.828026090+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: true
    change_count: 0
    out_of_sync_count: 0
    events: []
    corrective_change: false
  File[/srv/demo/d/dir/stray]:
    title: "/srv/demo/d/dir/stray"
    file:
    line:
    resource: File[/srv/demo/d/dir/stray]
    resource_type: File
    provider_used: posix
    containment_path:
    - Stage[main]
    - Main
    - File[/srv/demo/d/dir/stray]
    evaluation_time:
    tags:
    - file
    - class
    time: '2026-12-26T09:24:49.828339596+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: true
    change_count: 0
    out_of_sync_count: 0
    events: []
    corrective_change: false
  File[/srv/demo/d/a]:
    title: "/srv/demo/d/a"
    file: "/srv/demo/a.pp"
    line: 2
    resource: File[/srv/demo/d/a]
    resource_type: File
    provider_used: posix
    containment_path:
    - Stage[main]
    - Main
    - File[/srv/demo/d/a]
    evaluation_time: 0.00077266
    tags:
    - web
    - file
    - class
    time: '2026-12-26T09:24:49.832713747+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: false
    change_count: 0
    out_of_sync_count: 0
    events: []
    corrective_change: false
  Schedule[puppet]:
    title: puppet
    file:
    line:
    resource: Schedule[puppet]
    resource_type: Schedule
    provider_used:
    containment_path:
    - Schedule[puppet]
    evaluation_time:
    tags:
    - schedule
    - puppet
    time: '2026-12-26T09:24:49.844805745+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: true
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
    evaluation_time:
    tags:
    - schedule
    - hourly
    time: '2026-12-26T09:24:49.844987245+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: true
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
    evaluation_time:
    tags:
    - schedule
    - daily
    time: '2026-12-26T09:24:49.845075406+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: true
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
    evaluation_time:
    tags:
    - schedule
    - weekly
    time: '2026-12-26T09:24:49.845135355+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: true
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
    evaluation_time:
    tags:
    - schedule
    - monthly
    time: '2026-12-26T09:24:49.845182365+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: true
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
    evaluation_time:
    tags:
    - schedule
    - never
    time: '2026-12-26T09:24:49.845228163+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: true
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
    evaluation_time:
    tags:
    - filebucket
    - puppet
    time: '2026-12-26T09:24:49.845307902+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: true
    change_count: 0
    out_of_sync_count: 0
    events: []
    corrective_change: false
corrective_change: false
catalog_uuid: 96588f3a-f020-4c2b-b207-6a05850e573a
cached_catalog_status: not_used
