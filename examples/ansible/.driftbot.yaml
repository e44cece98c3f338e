version: 1
targets:
  - name: storage
    engine: ansible
    ansible: {playbook: site.yml, inventory: inventory.ini}
