---
- name: Install {{ openstack_service_name }}
  ansible.builtin.import_tasks: install.yml

- name: Provide what all services of a host share
  ansible.builtin.include_tasks: host.yml
  when: _openstack_service_host_ready is undefined

- name: Write {{ openstack_service_config_file }}
  plumbline.cloud.oslo_config_file:
    path: "{{ openstack_service_config_file }}"
    content: >-
      {{ openstack_service_config | combine(_openstack_service_checked[_openstack_service_installation], recursive=true)
         | plumbline.cloud.to_oslo_config }}
    owner: root
    group: "{{ openstack_service_name }}"
    mode: "0640"
  register: _openstack_service_file

- name: Set up the databases of {{ openstack_service_name }}
  plumbline.cloud.openstack_schema:
    package: python3-{{ openstack_service_name }}
    user: "{{ openstack_service_name }}"
    databases: >-
      {{ (nova_ha_layout | plumbline.cloud.nova_ha_clients(openstack_service_name, nova_ha_secrets)).databases.values()
         | map(attribute='connection') | list }}
    variables: "{{ openstack_service_schema_variables }}"
    steps: "{{ openstack_service_schema }}"
  # Always the same host, as it keeps the record of what is done.
  when: openstack_service_schema | length > 0 and inventory_hostname == nova_ha_controllers | min
  any_errors_fatal: true
  register: _openstack_service_schema
  changed_when: _openstack_service_schema is changed or _openstack_service_schema is failed
  # Check mode has not applied a new address or password.
  ignore_errors: "{{ ansible_check_mode }}"

- name: Write the units of {{ openstack_service_name }}
  ansible.builtin.template:
    src: unit.service.j2
    dest: /etc/systemd/system/{{ unit.name }}.service
    mode: "0644"
  loop: "{{ _openstack_service_wanted }}"
  loop_control:
    loop_var: unit
    label: "{{ unit.name }}"
  register: _openstack_service_unit_files

- name: Remove units that are not wanted
  ansible.builtin.shell:
    cmd: systemctl disable --now {{ item | quote }} && rm /etc/systemd/system/{{ item | quote }}.service  # noqa: command-instead-of-module
    removes: /etc/systemd/system/{{ item }}.service
  loop: "{{ _openstack_service_unwanted | map(attribute='name') | list }}"

- name: Run {{ openstack_service_name }}
  ansible.builtin.import_tasks: run.yml
