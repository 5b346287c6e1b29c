---
- name: Install {{ openstack_service_name }}
  ansible.builtin.import_tasks: install.yml

- name: Prepare the host
  ansible.builtin.include_role:
    name: plumbline.cloud.nova_host
  when: _nova_host_ready is undefined

- name: Let the host's key be read by {{ openstack_service_name }}
  ansible.builtin.user:
    name: "{{ openstack_service_name }}"
    groups: [plumbline-tls]
    append: true
  when: openstack_service_reads_host_key | bool and not ansible_check_mode

- name: Write {{ openstack_service_config_file }}
  plumbline.cloud.oslo_config_file:
    path: "{{ openstack_service_config_file }}"
    content: >-
      {{ openstack_service_config | combine(_openstack_service_checked[_openstack_service_installation], recursive=true)
         | plumbline.cloud.to_oslo_config }}
    owner: root
    group: "{{ openstack_service_name }}"
    mode: "0640"

- name: Set up the databases of {{ openstack_service_name }}
  plumbline.cloud.openstack_schema:
    package: python3-{{ openstack_service_name }}
    user: "{{ openstack_service_name }}"
    databases: "{{ _openstack_service_clients.databases.values() | map(attribute='connection') | list }}"
    variables: "{{ _openstack_service_clients.schema_variables | combine(openstack_service_schema_variables) }}"
    steps: "{{ openstack_service_schema }}"
  # The same host while it is up, as it keeps the record of what is done. Another repeats the steps, which does no harm.
  when: openstack_service_schema | length > 0 and inventory_hostname == nova_ha_layout.present | first
  any_errors_fatal: true
  register: _openstack_service_schema
  changed_when: _openstack_service_schema is changed or _openstack_service_schema is failed
  # Check mode has not applied a new address or password.
  ignore_errors: "{{ ansible_check_mode }}"

- name: Write the units of {{ openstack_service_name }}
  plumbline.cloud.host_files:
    files: "{{ _openstack_service_unit_files }}"

- name: Run {{ openstack_service_name }}
  ansible.builtin.include_role:
    name: plumbline.cloud.running_units
  vars:
    running_units_wanted: "{{ _openstack_service_running }}"
    running_units_absent: "{{ _openstack_service_unwanted | map(attribute='name') | list }}"
    running_units_balanced: "{{ _openstack_service_wanted | map(attribute='name') | select('in', _openstack_service_ports) | list }}"
    running_units_balancers: "{{ nova_ha_layout.present }}"
    running_units_in_turn: "{{ openstack_service_in_turn }}"
    running_units_timeout: "{{ openstack_service_timeout }}"
    running_units_idle_timeout: "{{ openstack_service_drain_timeout }}"
