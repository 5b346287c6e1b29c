---
- name: Check the settings
  ansible.builtin.import_tasks: validate.yml

- name: Install Nova
  ansible.builtin.import_tasks: install.yml

- name: Prepare the host
  ansible.builtin.include_role:
    name: plumbline.cloud.nova_host
  when: _nova_host_ready is undefined

- name: Connect the hypervisor to OVN
  ansible.builtin.include_role:
    name: plumbline.cloud.ovn_chassis
  when: nova_ha_layout.network_backend == 'ovn'
  vars:
    ovn_chassis_hostname: "{{ _nova_ha_hypervisor_name }}"

- name: Run libvirt, and what migrations need
  ansible.builtin.include_tasks: libvirt.yml
  when: not _nova_compute_fake

# A file of its own lets a controller be a hypervisor too, as nova-compute must have no database settings.
- name: Run nova-compute
  ansible.builtin.include_role:
    name: plumbline.cloud.openstack_service
  vars:
    openstack_service_name: nova
    openstack_service_packages: "{{ _nova_compute_packages }}"
    openstack_service_config_file: /etc/nova/nova-compute.conf
    openstack_service_config: "{{ _nova_ha_nova_config | combine(_nova_compute_config, recursive=true) }}"
    # Guests keep running while it restarts.
    openstack_service_in_turn: false
    openstack_service_units:
      - name: nova-compute
        program: nova-compute
        patches: "{{ [] if _nova_compute_fake else ['plumbline_config_drive', 'plumbline_operations'] }}"
        files: "{{ _nova_compute_patches }}"
        idle: "{{ _nova_ha_hypervisor_idle }}"
        waits_for: "{{ [nova_ha_layout.urls.keystone.internal, nova_ha_layout.urls.placement.internal] | select | list }}"

- name: Note the name that Nova knows this host by
  ansible.builtin.set_fact:
    _nova_compute_known_as: "{{ _nova_ha_hypervisor_name }}"

- name: Map the hypervisors to their cell, and wait until they report
  plumbline.cloud.nova_cell_hosts:
    names: "{{ ansible_play_hosts | map('extract', hostvars, '_nova_compute_known_as') | list }}"
    api_database: "{{ _nova_ha_nova.databases.nova_api.connection }}"
    cell_database: "{{ _nova_ha_nova.databases.nova.connection }}"
  delegate_to: "{{ nova_ha_layout.present | first }}"
  run_once: true  # noqa: run-once[task]
  when: not ansible_check_mode
