---
# ansible-playbook plumbline.cloud.nova_controller_restore -i hosts.yml -e @secrets.yml -e nova_restore_from=DIRECTORY
- name: Refuse bad input before any host changes
  ansible.builtin.import_playbook: plays/check_input.yml

- name: Refuse a bad backup before any host changes
  hosts: nova_controllers:nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  strategy: linear  # No host may take a step before all have taken the one before.
  tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [nova_restore_]
      run_once: true  # noqa: run-once[task]

    - name: Check the backup
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_restore
        tasks_from: check

- name: Bring the backup to the controllers
  hosts: nova_controllers
  gather_facts: false
  become: true
  any_errors_fatal: true
  strategy: linear
  vars_files: [vars/nova_ha.yml]
  roles:
    - plumbline.cloud.nova_ha
  tasks:
    - name: Send it
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_restore
        tasks_from: send
      when: not nova_restore_plan.is_loaded

- name: Put the backup's data in place
  hosts: nova_controllers:nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  strategy: linear
  tasks:
    - name: Replace the data
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_restore
        tasks_from: load

- name: Deploy the cloud on that data, which also rebuilds OVN from Neutron's
  ansible.builtin.import_playbook: nova_controller_ha.yml
  when: not ansible_check_mode

- name: Report the restore
  hosts: nova_controllers
  gather_facts: false
  tasks:
    - name: Say what the restore does, and what it leaves to you
      ansible.builtin.debug:
        msg: "{{ [_nova_restore_due if ansible_check_mode else _nova_restore_done] + nova_restore_plan.losses }}"
      when: inventory_hostname == ansible_play_hosts | min
      vars:
        _nova_restore_done: >-
          The cloud has its data of {{ nova_restore_plan.backup.time }}{{ _nova_restore_since if nova_restore_plan.is_loaded else '' }}.
          If it had databases before, {{ inventory_hostname }} keeps them in the newest /var/backups/plumbline/overwritten-*.
        _nova_restore_due: >-
          A real run would {{ '' if nova_restore_plan.is_loaded else _nova_restore_undo }}deploy the cloud. This check has left the deployment out.
        _nova_restore_undo: "undo all that has changed since {{ nova_restore_plan.backup.time }}, and then "
        _nova_restore_since: ", as an earlier run loaded it, and all that has changed since that run"
