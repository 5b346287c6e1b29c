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
        max_age: "{{ audit_max_age | default(omit) }}"
        console: full  # Whoever approves the repair reads this job's output.
        publish: {drift: summary, drift_hosts: hosts_by_status}
      register: audit_report

    - name: Give the verdict on the fleet
      vars:
        _verdict: "{{ audit_report.summary }}"
      ansible.builtin.import_tasks: tasks/verdict.yml
