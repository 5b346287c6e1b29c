---
- name: Note a hypervisor that has been reinstalled
  ansible.builtin.set_fact:
    _nova_replace_reinstalled:
      name: "{{ _nova_ha_hypervisor_name }}"
      reinstalled: true
      address: "{{ nova_ha_layout.address[inventory_hostname] }}"
      chassis: "{{ ansible_facts.cluster_host.chassis | default('', true) }}"
  when:
    # Otherwise the host has been deployed by now.
    - _nova_replace_plan.serves
    - inventory_hostname in _nova_replace_named
    - inventory_hostname in nova_ha_layout.hypervisors
    - not ansible_facts.cluster_host.has_compute_id

- name: Evacuate their servers, and delete their services and agents
  plumbline.cloud.nova_lost_hypervisors:
    cloud: "{{ _nova_ha_nova.cloud }}"
    password: "{{ nova_ha_secrets.nova }}"
    cell_database: "{{ _nova_ha_nova.databases.nova.connection }}"
    hypervisors: "{{ _nova_replace_hypervisors }}"
    empty_hosts: >-
      {{ ansible_play_hosts | map('extract', hostvars) | rejectattr('ansible_facts.cluster_host.has_compute_id')
         | map(attribute='inventory_hostname') | map('extract', nova_ha_layout.address) | list }}
    evacuate: "{{ nova_replace_evacuate }}"
    network_backend: "{{ nova_ha_layout.network_backend | default(omit, true) }}"
    timeout: "{{ nova_replace_timeout }}"
  delegate_to: "{{ nova_ha_layout.survivors | first }}"
  run_once: true  # noqa: run-once[task]
  when: _nova_replace_hypervisors | length > 0
  register: _nova_replace_forgotten

- name: Put a reinstalled hypervisor in the former one's place
  when: _nova_replace_reinstalled is defined and _nova_replace_reinstalled.name in _nova_replace_forgotten.node_ids
  block:
    - name: Install Nova
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_compute
        tasks_from: install

    # Last, as a host that has this file is no longer taken for a reinstalled one.
    - name: Give it the former one's id, without which nova-compute refuses to start
      plumbline.cloud.host_files:
        files:
          - {path: /var/lib/nova/compute_id, content: "{{ _nova_replace_forgotten.node_ids[_nova_replace_reinstalled.name] }}", owner: nova, group: nova}
