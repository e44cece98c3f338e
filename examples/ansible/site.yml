- name: Storage nodes
  hosts: storage
  gather_facts: false
  roles: [storage]
