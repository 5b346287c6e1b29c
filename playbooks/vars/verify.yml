---
# What both verifications share. Each playbook sets _verify_leave, _verify_missing and _verify_file.
_verify_given: "{{ query('ansible.builtin.varnames', '^verify_.+$') }}"
_verify_has_leave: "{{ _verify_leave | string | lower in ['true', 'yes', 'on', '1'] }}"
_verify_writes: "{{ _verify_has_leave and not ansible_check_mode }}"
_verify_last_phase: "{{ 'remove' if _verify_writes else 'read' if _verify_missing else 'plan' }}"
_verify_name: plumbline-verify
_verify_path: "{{ verify_report_dir | default('verify-report') | expanduser | realpath }}/{{ _verify_file }}"
