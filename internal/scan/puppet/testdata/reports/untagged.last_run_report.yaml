--- !ruby/object:Puppet::Transaction::Report
host: tiny1.example.test
time: '2026-12-26T09:24:46.121386359+00:00'
configuration_version: 1798277084
transaction_uuid: fa8eb178-d8cf-441b-a11e-80bc98f17bf4
report_format: 12
puppet_version: 7.23.0
status: unchanged
transaction_completed: true
noop: true
noop_pending: true
environment: production
logs:
- level: notice
  message: current_value 'file', should be 'absent' (noop)
  source: "/Stage[main]/Main/File[/srv/demo/d/dir/stray]/ensure"
  tags:
  - notice
  - file
  - class
  time: '2026-12-26T09:24:46.155280938+00:00'
  file:
  line:
- level: notice
  message: Would have triggered 'refresh' from 1 event
  source: "/srv/demo/d/dir"
  tags:
  - notice
  - whit
  - file
  - class
  time: '2026-12-26T09:24:46.156097593+00:00'
  file:
  line:
- level: notice
  message: current_value 'absent', should be 'file' (noop)
  source: "/Stage[main]/Main/File[/srv/demo/d/a]/ensure"
  tags:
  - notice
  - web
  - file
  - class
  time: '2026-12-26T09:24:46.157549865+00:00'
  file: "/srv/demo/a.pp"
  line: 2
- level: notice
  message: Would have triggered 'refresh' from 2 events
  source: Class[Main]
  tags:
  - notice
  - class
  time: '2026-12-26T09:24:46.158030470+00:00'
  file:
  line:
- level: notice
  message: Would have triggered 'refresh' from 1 event
  source: Stage[main]
  tags:
  - notice
  - stage
  time: '2026-12-26T09:24:46.158428032+00:00'
  file:
  line:
- level: notice
  message: Applied catalog in 0.04 seconds
  source: Puppet
  tags:
  - notice
  time: '2026-12-26T09:24:46.164101937+00:00'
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
      - 2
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
      - 0.003165011
    - - schedule
      - Schedule
      - 0.00024065900000000003
    - - filebucket
      - Filebucket
      - 5.1056e-05
    - - config_retrieval
      - Config retrieval
      - 1.789121775
    - - transaction_evaluation
      - Transaction evaluation
      - 0.03711971899997479
    - - catalog_application
      - Catalog application
      - 0.0417666350001582
    - - total
      - Total
      - 0.042987583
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
      - 2
    - - failure
      - Failure
      - 0
    - - success
      - Success
      - 0
    - - noop
      - Noop
      - 2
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
    evaluation_time: 0.000231294
    tags:
    - file
    - class
    time: '2026-12-26T09:24:46.153119831+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: false
    skipped: false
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
    evaluation_time: 0.001832077
    tags:
    - file
    - class
    time: '2026-12-26T09:24:46.153564453+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: true
    skipped: false
    change_count: 0
    out_of_sync_count: 1
    events:
    - audited: false
      property: ensure
      previous_value: file
      desired_value: absent
      historical_value:
      message: current_value 'file', should be 'absent' (noop)
      name: file_removed
      status: noop
      time: '2026-12-26T09:24:46.153715548+00:00'
      redacted:
      corrective_change: false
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
    evaluation_time: 0.00110164
    tags:
    - web
    - file
    - class
    time: '2026-12-26T09:24:46.156528304+00:00'
    failed: false
    failed_to_restart: false
    changed: false
    out_of_sync: true
    skipped: false
    change_count: 0
    out_of_sync_count: 1
    events:
    - audited: false
      property: ensure
      previous_value: absent
      desired_value: file
      historical_value:
      message: current_value 'absent', should be 'file' (noop)
      name: file_created
      status: noop
      time: '2026-12-26T09:24:46.156884314+00:00'
      redacted:
      corrective_change: false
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
    evaluation_time: 6.4216e-05
    tags:
    - schedule
    - puppet
    time: '2026-12-26T09:24:46.158604975+00:00'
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
    evaluation_time: 3.7165e-05
    tags:
    - schedule
    - hourly
    time: '2026-12-26T09:24:46.158741178+00:00'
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
    evaluation_time: 3.4451e-05
    tags:
    - schedule
    - daily
    time: '2026-12-26T09:24:46.158843220+00:00'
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
    evaluation_time: 3.4521e-05
    tags:
    - schedule
    - weekly
    time: '2026-12-26T09:24:46.158932152+00:00'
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
    evaluation_time: 2.9825e-05
    tags:
    - schedule
    - monthly
    time: '2026-12-26T09:24:46.159023818+00:00'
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
    evaluation_time: 4.0481e-05
    tags:
    - schedule
    - never
    time: '2026-12-26T09:24:46.159101674+00:00'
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
    evaluation_time: 5.1056e-05
    tags:
    - filebucket
    - puppet
    time: '2026-12-26T09:24:46.159248263+00:00'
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
catalog_uuid: 0b5fd96d-ae68-4575-9862-00c2701b1cd0
cached_catalog_status: not_used
