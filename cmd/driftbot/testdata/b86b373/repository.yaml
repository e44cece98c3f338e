version: 1
discover: {enabled: true, exclude: ["examples/**"]}
values: safe
safe_attributes: [description]
defaults: {timeout: 20m, env: {TF_VAR_region: eu-west-1}}
targets:
  - name: platform
    path: stacks/platform
    engine: tofu
    environment: prod
    values: none
    timeout: 10m
    env: {TF_VAR_token: "${PLATFORM_TOKEN}"}
    workspaces: [prod, "staging-*"]
    var_files: ["vars/${workspace}.tfvars"]
    backend_config: [backend.hcl, key=platform]
    allow_empty_state: true
    prepare: [[sops, --decrypt, --in-place, secrets.tfvars]]
    command: [./tofu-wrapper]
    kubernetes: {kubeconfig: kubeconfig, context: "${workspace}", unmanaged: {namespaces: [shop], rbac: true}}
    checks:
      - {name: GPU nodes carry their label, run: [./checks/gpu-label.sh], fail_codes: [1], timeout: 10s, risk: high, expect: ok}
    health:
      - {name: The shop answers, http: "https://shop.example.test/health", headers: {Authorization: "${SHOP_TOKEN}"}, status: [200], ca_file: ca.pem, contains: [ok]}
      - {name: The queue is short, run: [./checks/queue.sh], matches: "^[0-9]$"}
  - name: fleet
    path: puppet
    engine: puppet
    puppet:
      baseline: {ref: deployed}
      reports: {puppetdb: true, max_age: 12h}
      nodes: ["web*"]
      facts: facts
      trusted: {"web*": {pp_role: web}}
      server_facts: {servername: puppet.example.test}
      environment: production
      enc: bin/classify
      modules: {install: r10k, path: [/etc/puppetlabs/code/modules]}
      workers: 4
      puppetdb: {url: "https://puppetdb.example.test:8081", ca: ca.pem, cert: cert.pem, key: key.pem, token_env: PUPPETDB_TOKEN}
  - {name: saved, path: puppet, engine: puppet, puppet: {baseline: {catalogs: catalogs}, reports: {path: reports}, modules: {run: [make, modules]}}}
  - {name: served, path: puppet, engine: puppet, puppet: {baseline: {puppetdb: true}, puppetdb: {url: "https://puppetdb.example.test:8081"}}}
  - name: storage
    path: ansible
    engine: ansible
    ansible:
      playbook: site.yml
      inventory: [inventory.ini]
      limit: [storage]
      tags: [base]
      skip_tags: [slow]
      extra_vars: {release: "${RELEASE}"}
      extra_vars_files: [vault.yml]
      vault_password_file: ["${VAULT_PASSWORD_FILE}"]
      forks: 10
ignore:
  - {address: "kubernetes_deployment_v1.*", target: [platform], attributes: ["spec.*.replicas"], actions: [update], reason: the autoscaler owns it, until: 2027-03-01}
  - {address: ["File[/etc/motd]"], hosts: ["rescue*"]}
rules:
  - {name: billing-db, address: "module.billing.*", target: [platform], attributes: [engine], actions: [replace, delete], observed: true, risk: critical, note: Holds invoices., checklist: A backup was restored}
issues: {labels: [drift], assignees: [alice], dashboard: true, wait_for_pull_requests: true, grace: 2h}
chatops: {users: [alice], teams: [acme/platform]}
apply: {workflow: drift-apply.yml, users: [alice], teams: [acme/platform]}
