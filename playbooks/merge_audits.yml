---
# ansible-playbook plumbline.cloud.merge_audits -i fleet.yml -e topology_hosts=all -e audit_slices=one,two
- name: Merge the audits of the slices of a fleet
  hosts: "{{ _topology_hosts }}"
  connection: local
  strategy: linear  # run_once depends on it.
  gather_facts: false
  vars_files: [vars/topology.yml]
  run_once: true
  tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [audit_]

    - name: Write one report of all slices
      vars:
        _names: "{{ query('ansible.builtin.varnames', '^drift_slice_') }}"
      plumbline.cloud.drift_report:
        directory: "{{ audit_report_dir | default('drift-report') }}"
        hosts: "{{ ansible_play_hosts_all }}"
        artifacts: "{{ dict(_names | zip(query('ansible.builtin.vars', *_names))) }}"
        files: "{{ audit_slices | default(omit) }}"
      register: audit_report

    - name: Show the findings, for whoever approves the repair
      vars:
        _document: "{{ lookup('ansible.builtin.file', audit_report.paths.json) | string | from_json }}"
      ansible.builtin.debug:
        msg:
          hosts: "{{ audit_report.hosts_by_status }}"
          errors: "{{ _document.errors }}"
          changes: "{{ _document.changes }}"

    - name: Publish the verdict
      ansible.builtin.set_stats:
        aggregate: false
        data:
          drift: "{{ audit_report.summary }}"
          drift_hosts: "{{ audit_report.hosts_by_status }}"

    - name: Give the verdict on the fleet
      vars:
        _verdict: "{{ audit_report.summary }}"
      ansible.builtin.import_tasks: tasks/verdict.yml
