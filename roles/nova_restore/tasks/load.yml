---
- name: Stop the services, and leave the guests running
  plumbline.cloud.nova_restore:
    state: stopped
  when: not nova_restore_plan.is_loaded

# Users could start, create and move servers while the backup was on its way.
- name: Look at the guests again
  ansible.builtin.include_tasks: plan.yml
  when: not nova_restore_plan.is_loaded
  vars:
    _nova_restore_verifies: false

- name: Replace the controllers' data
  when: inventory_hostname in nova_ha_controllers and not nova_restore_plan.is_loaded
  module_defaults:
    plumbline.cloud.nova_restore:
      backup: "{{ nova_restore_plan.backup }}"
  block:
    - name: Keep a copy of the present databases
      plumbline.cloud.nova_restore:
        state: kept
      when: _nova_restore_keeps

    - name: Hold the deployment and the backups off until the data is whole
      plumbline.cloud.nova_restore:
        state: held

    - name: Set OVN's databases aside, and put the images in place
      plumbline.cloud.nova_restore:
        state: cleared

    - name: Load the databases
      plumbline.cloud.nova_restore:
        state: loaded
        states: "{{ nova_restore_plan.states }}"
        guest_hosts: "{{ nova_restore_plan.guest_hosts }}"
        last_instance_id: "{{ nova_restore_plan.last_instance_id }}"
      when: inventory_hostname == _nova_restore_loader

- name: End the hold
  plumbline.cloud.nova_restore:
    state: released
  when: inventory_hostname in nova_ha_controllers
