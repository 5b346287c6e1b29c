---
- name: Work out the control plane's layout
  when: nova_ha_layout is undefined
  any_errors_fatal: true
  block:
    # The first host also asks the controllers that --limit leaves out, as every host needs their addresses.
    - name: Read the hosts' addresses
      plumbline.cloud.cluster_host_facts:
      delegate_to: "{{ item }}"
      delegate_facts: true
      loop: "{{ [inventory_hostname] + (_nova_ha_left_out if inventory_hostname == ansible_play_hosts[0] else []) }}"

    - name: Check the settings
      ansible.builtin.set_fact:
        nova_ha_layout: >-
          {{ _nova_ha_settings | plumbline.cloud.nova_ha_layout(
               controllers=dict(nova_ha_controllers | zip(_nova_ha_controller_facts)),
               computes=dict(_nova_ha_computes | zip(_nova_ha_compute_facts))) }}
      run_once: true  # noqa: run-once[task]
      vars:
        _nova_ha_controller_facts: "{{ nova_ha_controllers | map('extract', hostvars, 'ansible_facts') | map(attribute='cluster_host', default={}) | list }}"
        _nova_ha_compute_facts: "{{ _nova_ha_computes | map('extract', hostvars, 'ansible_facts') | map(attribute='cluster_host', default={}) | list }}"
