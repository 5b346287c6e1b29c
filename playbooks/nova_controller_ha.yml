---
# ansible-playbook plumbline.cloud.nova_controller_ha -i hosts.yml
- name: Look for controllers
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Insist on the group
      ansible.builtin.assert:
        that: groups['nova_controllers'] | default([]) | length > 0
        fail_msg: The inventory has no host in the group nova_controllers.
        quiet: true

- name: Refuse bad input before any host changes
  hosts: nova_controllers:nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  vars_files: [vars/nova_ha.yml]
  pre_tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [nova_ha_]
  roles:
    - plumbline.cloud.nova_ha
  tasks:
    - name: Check the settings of the clusters and services
      ansible.builtin.include_role:
        name: plumbline.cloud.{{ nova_ha_role }}
        tasks_from: validate
      loop: "{{ _nova_ha_clusters + ['glance', 'neutron'] | select('in', nova_ha_layout.ours) | list }}"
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

# Only an installed Nova can list its options, so its packages come before everything else.
- name: Check the overrides against Nova
  hosts: nova_controllers:nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  tasks:
    - name: Install Nova on the controllers
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_controller
        tasks_from: install
      when: "'nova_controllers' in group_names"

    - name: Install Nova on the hypervisors
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_compute
        tasks_from: install
      when: "'nova_computes' in group_names"

- name: Prepare every host
  hosts: nova_controllers:nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  roles:
    - plumbline.cloud.nova_host

- name: Deploy the controllers
  hosts: nova_controllers
  gather_facts: false
  become: true
  any_errors_fatal: true
  vars_files: [vars/nova_ha.yml]
  roles:
    - plumbline.cloud.nova_ha
  tasks:
    - name: Deploy the clusters and the virtual IPs
      ansible.builtin.include_role:
        name: plumbline.cloud.{{ nova_ha_role }}
      loop: "{{ _nova_ha_clusters }}"
      loop_control:
        loop_var: nova_ha_role

    - name: Deploy Keystone
      ansible.builtin.include_role:
        name: plumbline.cloud.keystone
      when: "'keystone' in nova_ha_layout.ours"

    - name: Register the services
      ansible.builtin.include_role:
        name: plumbline.cloud.keystone
        tasks_from: register

    - name: Deploy the services that Nova uses
      ansible.builtin.include_role:
        name: plumbline.cloud.{{ nova_ha_role }}
      loop: "{{ ['placement', 'glance', 'neutron'] | select('in', nova_ha_layout.ours) | list }}"
      loop_control:
        loop_var: nova_ha_role

    - name: Deploy Nova
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_controller

- name: Join the hypervisors
  hosts: nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  roles:
    - plumbline.cloud.nova_compute

# Last, as a failure halfway would leave the services unable to reach each other.
- name: See that the images have their copies
  hosts: nova_controllers
  gather_facts: false
  become: true
  tasks:
    - name: Count them
      ansible.builtin.include_role:
        name: plumbline.cloud.glance
        tasks_from: copies
      when: "'glance' in nova_ha_layout.ours and not ansible_check_mode"
