# A folder has no systemd, so these only say what they would do there.
- name: Reload systemd
  ansible.builtin.command: "{{ 'echo' if storage_root else '' }} systemctl daemon-reload"

- name: Restart the object store
  ansible.builtin.command: "{{ 'echo' if storage_root else '' }} systemctl restart {{ storage_service }}"
