---
- name: Look for controllers
  ansible.builtin.import_playbook: find_controllers.yml

- name: Refuse bad input before any host changes
  hosts: nova_controllers:nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  vars_files: [../vars/nova_ha.yml]
  pre_tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [nova_ha_, nova_timers_, nova_compute_, nova_controller_, keystone_, placement_, glance_, neutron_]
  roles:
    - plumbline.cloud.nova_ha
  tasks:
    - name: Check the settings of the clusters and services
      ansible.builtin.include_role:
        name: plumbline.cloud.{{ nova_ha_role }}
        tasks_from: validate
      loop: "{{ _nova_ha_clusters + ['glance', 'neutron'] | select('in', nova_ha_layout.ours) | list + ['nova_timers'] }}"
      loop_control:
        loop_var: nova_ha_role
      when: inventory_hostname in nova_ha_controllers

    - name: Check the form of the overrides
      ansible.builtin.assert:
        that: lookup('ansible.builtin.vars', item, default={}) | plumbline.cloud.oslo_overrides is mapping
        quiet: true
      loop: "{{ query('ansible.builtin.varnames', '^(nova_controller|nova_compute|keystone|placement|glance|neutron)_overrides$') }}"

    - name: Check the firewall's settings
      ansible.builtin.include_role:
        name: plumbline.cloud.firewall
        tasks_from: validate
      vars:
        firewall_trusted: "{{ nova_ha_firewall_trusted }}"
      when: nova_ha_firewall_trusted | length > 0

    - name: Check the settings of the hypervisors
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_compute
        tasks_from: validate
      when: "'nova_computes' in group_names"
