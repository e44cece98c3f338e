- name: Install the packages
  ansible.builtin.package:
    name: "{{ storage_packages }}"
    use: "{{ storage_package_manager | default('auto') }}"
  when: storage_packages | length > 0

- name: Make the folders
  ansible.builtin.file:
    path: "{{ storage_root }}/etc/{{ item }}"
    state: directory
    mode: "0755"
  loop:
    - objstore
    - systemd/system/objstore.service.d

- name: Raise the limit on open files
  ansible.builtin.copy:
    dest: "{{ storage_root }}/etc/systemd/system/objstore.service.d/limits.conf"
    content: |
      [Service]
      LimitNOFILE={{ storage_open_files }}
    mode: "0644"
  when: storage_open_files | int > 0
  notify: [Reload systemd, Restart the object store]

- name: Restart before the disks are set up
  ansible.builtin.meta: flush_handlers

- name: Start the object store
  ansible.builtin.service:
    name: "{{ storage_service }}"
    state: started
  when: storage_root == ""

- name: Discover the disks
  ansible.builtin.command: ls {{ storage_root }}/etc/objstore
  changed_when: false

- name: Set up each disk
  ansible.builtin.include_tasks: disk.yml
  loop: "{{ storage_disks }}"
  loop_control: {loop_var: disk}
