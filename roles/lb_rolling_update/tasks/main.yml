---
- name: Drain the member
  ansible.builtin.import_tasks: weight.yml
  vars:
    lb_rolling_update_drained: true

- name: Let open connections finish
  ansible.builtin.wait_for:
    timeout: "{{ lb_rolling_update_drain_seconds }}"
  delegate_to: "{{ lb_rolling_update_delegate }}"
  become: false
  when: lb_rolling_update_drain_seconds | int > 0 and not ansible_check_mode

- name: Update the host
  ansible.builtin.include_tasks: "{{ [playbook_dir, lb_rolling_update_tasks] | path_join }}"

- name: Run handlers while the member is still drained
  ansible.builtin.meta: flush_handlers

- name: Restore the member
  ansible.builtin.import_tasks: weight.yml
  vars:
    lb_rolling_update_drained: false

- name: Wait until the member is ready
  plumbline.cloud.lb_member_info:
    cloud: "{{ lb_rolling_update_cloud | default(omit) }}"
    pool: "{{ lb_rolling_update_result.pool.id }}"
    name: "{{ lb_rolling_update_result.id }}"
  delegate_to: "{{ lb_rolling_update_delegate }}"
  become: false
  register: lb_rolling_update_seen
  until: >-
    lb_rolling_update_seen.members | default([])
    | rejectattr('operating_status', 'in', lb_rolling_update_unready_statuses) | list | length > 0
  retries: "{{ [lb_rolling_update_timeout | int // 2, 1] | max }}"
  delay: 2
  # One that had no weight before the update is meant to stay drained.
  when: not ansible_check_mode and lb_rolling_update_result.member.weight > 0
