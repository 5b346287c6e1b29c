---
- name: Run OVN's databases
  ansible.builtin.include_role:
    name: plumbline.cloud.ovn_central
  when: _neutron_has_ovn

- name: Install the application that keeps ports' statuses in line with OVN
  plumbline.cloud.host_files:
    files: [{path: /usr/local/lib/plumbline/plumbline_neutron.py, content: "{{ lookup('ansible.builtin.file', 'plumbline_neutron.py', rstrip=false) }}"}]
  when: _neutron_has_ovn

- name: Have OVN rebuilt below, if a forced start has emptied it
  plumbline.cloud.ovn_survivor:
    state: reported
    database: "{{ _neutron_clients.databases.neutron.connection }}"
  when: _neutron_has_ovn

- name: Run Neutron
  ansible.builtin.include_role:
    name: plumbline.cloud.openstack_service
  vars:
    openstack_service_name: neutron
    openstack_service_packages: [neutron-common, python3-memcache, python3-pymysql, uwsgi-plugin-python3]
    openstack_service_config: "{{ _neutron_config | combine(_neutron_backends[nova_ha_layout.network_backend], recursive=true) }}"
    openstack_service_overrides: "{{ neutron_overrides }}"
    openstack_service_reads_host_key: "{{ _neutron_has_ovn }}"
    openstack_service_schema: "{{ _neutron_migrations + (_neutron_move_to_ovn + _neutron_rebuild_ovn if _neutron_has_ovn else []) }}"
    openstack_service_units:
      - name: neutron-api
        wsgi: "{{ 'plumbline_neutron' if _neutron_has_ovn else 'neutron.wsgi.api' }}"
        files: [/usr/local/lib/plumbline/plumbline_neutron.py]
        environment: &one_file
          OS_NEUTRON_CONFIG_FILES: neutron.conf
      - name: neutron-ovn-maintenance-worker
        program: neutron-ovn-maintenance-worker
        environment: *one_file
        wanted: "{{ _neutron_has_ovn }}"
      - name: neutron-rpc-server
        program: neutron-rpc-server
        environment: *one_file
        wanted: "{{ neutron_serves_agents | bool }}"
      - name: neutron-periodic-workers
        program: neutron-periodic-workers
        environment: *one_file
        wanted: "{{ neutron_serves_agents | bool }}"
