---
- name: Sum up
  ansible.builtin.set_fact:
    _verify_report: >-
      {{ _verify_cloud.findings | default([]) | plumbline.cloud.verification_report(
           _verify_last_phase, failures=_verify_failures, trials=_verify_trials.results | default([])) }}

- name: Create the report's directory
  ansible.builtin.file:
    path: "{{ _verify_path | dirname }}"
    state: directory
    mode: u+rwx
  delegate_to: localhost
  check_mode: false
  changed_when: false

- name: Write the report
  ansible.builtin.copy:
    content: "{{ _verify_report | to_nice_json(sort_keys=false) }}\n"
    dest: "{{ _verify_path }}"
    mode: u+rw
  delegate_to: localhost
  check_mode: false
  changed_when: false
  diff: false

- name: Print it
  ansible.builtin.debug:
    msg: "{{ _verify_report.summary }}"

- name: Tell what kept the verification from starting
  ansible.builtin.fail:
    msg: "Nothing was verified or written. {{ _verify_report.errors[0].message }}"
  when: _verify_failures | selectattr('task', 'match', 'Read ') | list | length > 0

- name: Give the verdict
  vars:
    _only_read: Nothing was written. To try a small stack, give -e verify_write=true, without --check.
    _not_removed: "{{ _verify_report.phases.remove == 'failed' }}"
  ansible.builtin.assert:
    that: _verify_report.status == 'passed'
    success_msg: "{{ _verify_success if _verify_writes else _only_read }} The report is {{ _verify_path }}"
    fail_msg: >-
      The verification failed.
      {{ 'What is left is marked ' ~ _verify_name ~ ', and the next run that writes removes it.' if _not_removed
         else 'Nothing is left of it.' }}
      Attach this report to a bug: {{ _verify_path }}
