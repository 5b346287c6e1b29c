---
- name: Install the filter for the console proxy's log
  plumbline.cloud.host_files:
    files: [{path: /usr/local/lib/plumbline/plumbline_console.py, content: "{{ lookup('ansible.builtin.file', 'plumbline_console.py', rstrip=false) }}"}]

- name: Install Nova
  ansible.builtin.import_tasks: install.yml

- name: Run Nova's control services
  ansible.builtin.include_role:
    name: plumbline.cloud.openstack_service
  vars:
    openstack_service_name: nova
    openstack_service_packages: "{{ _nova_controller_packages }}"
    openstack_service_config: "{{ _nova_ha_nova_config | combine(_nova_controller_config, recursive=true) }}"
    openstack_service_schema: "{{ _nova_controller_schema }}"
    openstack_service_units: "{{ _nova_controller_units }}"
