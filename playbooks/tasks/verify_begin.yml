---
- name: Void the last report
  ansible.builtin.file:
    path: "{{ _verify_path }}"
    state: absent
  delegate_to: localhost
  check_mode: false
  changed_when: false

- name: Check the leave to write
  ansible.builtin.assert:
    that: _verify_has_leave or _verify_leave | string | lower in ['false', 'no', 'off', '0']
    fail_msg: verify_write must be true or false.
    quiet: true

- name: Check that all is given that writing needs
  ansible.builtin.assert:
    that: not (_verify_has_leave and _verify_missing)
    fail_msg: "To build the stack, also give: {{ _verify_missing | join(', ') }}."
    quiet: true

# An error in a template may quote it, so it has to show here, where it cannot reach the report.
- name: Check the template
  ansible.builtin.assert:
    that: _verify_template is mapping
    fail_msg: verify_template must be a mapping of options.
    quiet: true

- name: Start afresh
  ansible.builtin.set_fact:
    _verify_failures: []
    _verify_has_written: false
    _verify_cloud: {}
    _verify_trials: {}
