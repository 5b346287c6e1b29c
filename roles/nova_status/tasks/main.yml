---
- name: Read, judge and print
  ansible.builtin.import_tasks: read.yml
  vars:
    _nova_status_publishes: true

- name: Hand the report to the next job of a workflow
  ansible.builtin.set_stats:
    aggregate: false
    data:
      nova_status: {status: "{{ nova_status_report.status }}", problems: "{{ nova_status_report.problems }}"}
  run_once: true  # noqa: run-once[task]

- name: Give the verdict
  ansible.builtin.fail:
    msg: "{{ nova_status_report.verdict }}"
  when: nova_status_report.status in _nova_status_failing[nova_status_fail_on]
  run_once: true  # noqa: run-once[task]
