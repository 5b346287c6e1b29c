---
- name: Decide how the clusters go on
  ansible.builtin.import_tasks: plan.yml

# That takes the APIs. If they are down, it is left for the end.
- name: Forget the lost hypervisors
  ansible.builtin.include_tasks: hypervisors.yml
  when: _nova_replace_plan.serves

- name: Forget the lost controllers
  ansible.builtin.include_tasks: controllers.yml
  when: nova_ha_layout.lost | length > 0
