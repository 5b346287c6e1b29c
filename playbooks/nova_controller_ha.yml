---
# ansible-playbook plumbline.cloud.nova_controller_ha -i hosts.yml
- name: Refuse bad input before any host changes
  ansible.builtin.import_playbook: plays/check_input.yml

# Only an installed Nova can list its options, so its packages come before everything else.
- name: Check the overrides against Nova
  hosts: nova_controllers:nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  roles:
    - plumbline.cloud.nova_ha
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

    - name: Schedule the copies of the databases, and their clean-up
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_timers

- name: Join the hypervisors
  hosts: nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  roles:
    - plumbline.cloud.nova_compute

# Last, as a failure halfway would leave the services unable to reach each other.
- name: End a restore, and see that the images have their copies
  hosts: nova_controllers
  gather_facts: false
  become: true
  roles:
    - plumbline.cloud.nova_ha
  tasks:
    - name: Forget which backup a restore has loaded
      plumbline.cloud.nova_restore:
        state: finished

    # A forced replacement has already named the images that it gives up.
    - name: Count the copies
      ansible.builtin.include_role:
        name: plumbline.cloud.glance
        tasks_from: copies
      when: "'glance' in nova_ha_layout.ours and not ansible_check_mode and not nova_replace_force | default(false) | bool"

- name: Report
  hosts: nova_controllers:nova_computes
  gather_facts: false
  tasks:
    - name: Name the controllers that were skipped
      ansible.builtin.debug:
        msg: >-
          Skipped {{ _nova_ha_skipped | join(', ') }}, which could not be reached, and with it any restart of a cluster's member.
          Run this again when the host is back, or run plumbline.cloud.nova_controller_replace if it is lost.
      run_once: true  # noqa: run-once[task]
      when: _nova_ha_skipped | length > 0
      vars:
        _nova_ha_skipped: "{{ nova_ha_layout.absent | reject('in', nova_ha_layout.forgotten) | list }}"

    - name: Name the controllers that wait for a replacement
      ansible.builtin.debug:
        msg: >-
          {{ nova_ha_layout.forgotten | join(', ') }} is forgotten and has no replacement. Put an empty host in its place, and run
          plumbline.cloud.nova_controller_replace.
      run_once: true  # noqa: run-once[task]
      when: nova_ha_layout.forgotten | length > 0
