---
- name: Onboard the tenant
  ansible.builtin.include_tasks: onboard.yml
  when: tenant_state == 'present'

- name: Offboard the tenant
  ansible.builtin.include_tasks: offboard.yml
  when: tenant_state == 'absent'
