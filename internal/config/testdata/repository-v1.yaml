version: 1
discover: {exclude: ["examples/**"]}
values: safe
targets:
  - path: stacks/platform          # the name defaults to the path
    engine: tofu                   # tofu, terraform, terragrunt, puppet, ansible
    workspaces: [prod, staging]
    var_files: [common.tfvars]
    environment: prod
    checks:                        # read-only probes for what no plan can see; a non-zero exit is drift
      - {name: GPU nodes carry their label, run: [./checks/gpu-label.sh]}
    health:                        # must pass before the issue closes; driftbot ticks their boxes
      - {name: Object store answers, http: "https://objstore.example.test/health"}
  - name: fleet
    path: puppet
    engine: puppet
    puppet: {facts: facts, baseline: {ref: deployed}}
  - name: storage
    path: ansible
    engine: ansible
    ansible: {playbook: site.yml, inventory: inventory.ini}
ignore:
  - {address: "kubernetes_deployment_v1.*", attributes: ["spec.*.replicas"], reason: the autoscaler owns it, until: 2027-03-01}
rules:
  - {name: billing-db, address: "module.billing.*", actions: [replace, delete], risk: critical, note: Holds invoices., checklist: A backup was restored}
issues: {labels: [drift], assignees: [alice]}
chatops: {users: [alice], teams: [acme/platform]}
