---
- name: Install Glance, whose user owns the images
  ansible.builtin.include_role:
    name: plumbline.cloud.openstack_service
    tasks_from: install
  vars:
    openstack_service_name: glance
    openstack_service_packages: [glance-common]
  when: "'glance' in nova_ha_layout.ours"

- name: Find out which files the host lacks
  plumbline.cloud.nova_restore:
    state: prepared
    backup: "{{ nova_restore_plan.backup }}"
    keeps: "{{ _nova_restore_keeps }}"
  register: _nova_restore_prepared

- name: Send them
  plumbline.cloud.nova_backup_send:
    src: "{{ nova_restore_plan.path }}"
    files: "{{ _nova_restore_prepared.wanted }}"

# The hypervisors still have certificates from the backup's authority.
- name: Check them, and give empty hosts their authority back
  plumbline.cloud.nova_restore:
    state: received
    backup: "{{ nova_restore_plan.backup }}"
    authority: "{{ nova_ha_controllers | map('extract', hostvars, ['ansible_facts', 'cluster_host', 'authority']) | select | list == [] }}"

- name: Prepare the host and run the database
  ansible.builtin.include_role:
    name: plumbline.cloud.{{ nova_restore_role }}
  loop: [nova_host, galera]
  loop_control:
    loop_var: nova_restore_role
