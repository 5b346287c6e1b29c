---
- name: Give the verdict
  vars:
    # Anything but a clear "no" keeps the check on.
    _tolerates_drift: "{{ audit_fail_on_drift | default(true) | string | lower in ['false', 'no', 'off', '0'] }}"
  ansible.builtin.assert:
    that: _verdict.status == 'clean' or (_verdict.status == 'drifted' and _tolerates_drift)
    fail_msg: >-
      {{ 'The audit is incomplete' if _verdict.status == 'error' else 'The stack has drifted' }}.
      See {{ audit_report.paths.html }}
    quiet: true
