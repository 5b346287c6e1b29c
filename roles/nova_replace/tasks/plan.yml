---
- name: Read the survivors' health
  plumbline.cloud.nova_health_info:
  when: _nova_replace_is_survivor
  register: _nova_replace_found

- name: Refuse a host that is alive, and a loss without nova_replace_force
  ansible.builtin.set_fact:
    _nova_replace_plan: "{{ nova_ha_layout | plumbline.cloud.nova_ha_replacement(_nova_replace_healths, nova_replace_force | bool) }}"
  run_once: true  # noqa: run-once[task]
  vars:
    _nova_replace_healths: >-
      {{ dict(nova_ha_layout.survivors | zip(nova_ha_layout.survivors | map('extract', hostvars, ['_nova_replace_found', 'health']))) }}

- name: Refuse to go on if no name can be checked
  ansible.builtin.fail:
    msg: >-
      No controller is called {{ _nova_replace_unlisted | join(', ') }}, and a hypervisor can be forgotten only while the APIs work.
      Name the lost controller, or run plumbline.cloud.nova_controller_ha first.
  run_once: true  # noqa: run-once[task]
  when: not _nova_replace_plan.serves and _nova_replace_unlisted == _nova_replace_named

- name: Leave out no hypervisor that is up, if OVN starts anew
  ansible.builtin.include_role:
    name: plumbline.cloud.nova_ha
    tasks_from: left_out
  when: _nova_replace_plan.ovn_founder is truthy

- name: Name what may be lost
  ansible.builtin.debug:
    msg: "{{ _nova_replace_plan.losses }}"
  run_once: true  # noqa: run-once[task]
  when: _nova_replace_plan.losses | length > 0
