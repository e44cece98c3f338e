- name: Describe the disk
  ansible.builtin.template:
    src: disk.yaml.j2
    dest: "{{ storage_root }}/etc/objstore/{{ disk.name }}.yaml"
    mode: "0640"
