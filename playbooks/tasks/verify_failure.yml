---
- name: Keep the failure for the report
  vars:
    _failure:
      task: "{{ ansible_failed_task.name }}"
      result: "{{ ansible_failed_result }}"
  ansible.builtin.set_fact:
    _verify_failures: "{{ _verify_failures + [_failure] }}"
