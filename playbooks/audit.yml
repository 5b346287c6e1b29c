---
# ansible-playbook plumbline.cloud.audit -e @stack.yml -e audit_report_dir=reports
- name: Audit a topology
  hosts: "{{ _topology_hosts }}"
  connection: local
  strategy: linear  # run_once depends on it.
  gather_facts: false
  vars_files: [vars/topology.yml]
  module_defaults:
    plumbline.cloud.drift_report:
      directory: "{{ audit_report_dir | default('drift-report') }}"
  tasks:
    - name: Void the last report
      plumbline.cloud.drift_report:
        name: "{{ topology_name | default(omit) if not _topology_is_fleet else omit }}"
      run_once: true  # noqa: run-once[task]

    - name: Audit the host's cloud
      block:
        - name: Read the topology file
          ansible.builtin.include_tasks: tasks/read_file.yml
          when: "'topology_file' in _topology_given"

        - name: Check the variables
          plumbline.cloud.playbook_variables:
            prefixes: [topology_, audit_]
            files: "{{ _topology_loaded.ansible_included_var_files | default([]) }}"

        - name: Compare the topology with the cloud
          plumbline.cloud.topology:
            name: "{{ _topology_name }}"
            resources: "{{ topology_resources }}"
            audit: true
            audit_ignore: "{{ audit_ignore | default(omit) }}"
            prune: "{{ topology_prune | default(omit) }}"
            report_unmanaged: "{{ audit_report_unmanaged | default(true) }}"
            return_resources: false
            return_approval: "{{ awx_job_id is defined }}"
            concurrency: "{{ topology_concurrency | default(omit) }}"
            timeout: "{{ topology_timeout | default(omit) }}"
            cloud: "{{ cloud if 'cloud' in _topology_given else omit }}"
            region_name: "{{ topology_region if 'topology_region' in _topology_given else omit }}"
            auth: "{{ {'project_name': topology_project | string | trim} if 'topology_project' in _topology_given else omit }}"
            chdir: "{{ _topology_directory | default(omit, true) }}"
          check_mode: true
          diff: false
          ignore_unreachable: true
          register: topology_result
          changed_when: (topology_result.changes | default([]) + topology_result.undeclared | default([])) | length > 0
          failed_when: false  # Ansible would print the whole result. The reports and the verdict give the error.

        - name: Keep the findings
          ansible.builtin.set_fact:
            _audit:
              host: "{{ inventory_hostname }}"
              name: "{{ _topology_name }}"
              # Copying a large result takes Ansible seconds, and only a fleet needs it here.
              result: "{{ topology_result if _topology_is_fleet else none }}"
              unmanaged_is_drift: "{{ audit_unmanaged_is_drift | default(false) }}"
              undeclared_is_drift: "{{ audit_undeclared_is_drift | default(true) }}"
      rescue:
        - name: Keep the failure for the reports and the verdict
          ansible.builtin.set_fact:
            _audit:
              host: "{{ inventory_hostname }}"
              name: "{{ topology_name | default('') }}"
              result: "{{ ansible_failed_result }}"

    - name: Write the reports
      vars:
        _audits: "{{ ansible_play_hosts | map('extract', hostvars, '_audit') | list }}"
        _of_slice: "{{ {'drift_slice_' ~ _topology_slice: 'artifact'} if _topology_is_fleet else {} }}"
      plumbline.cloud.drift_report:
        hosts: "{{ ansible_play_hosts_all if _topology_is_fleet else omit }}"
        audits: "{{ _audits if _topology_is_fleet else omit }}"
        name: "{{ omit if _topology_is_fleet else _audit.name }}"
        result: "{{ _audit.result if _audit.result and not _topology_is_fleet else omit }}"
        registered: "{{ omit if _topology_is_fleet or _audit.result else 'topology_result' }}"
        unmanaged_is_drift: "{{ omit if _topology_is_fleet else _audit.unmanaged_is_drift | default(false) }}"
        undeclared_is_drift: "{{ omit if _topology_is_fleet else _audit.undeclared_is_drift | default(true) }}"
        publish: "{{ _of_slice | combine({} if _topology_is_awx_slice else {'drift': 'summary'}) }}"
      run_once: true  # noqa: run-once[task]
      register: audit_report

    - name: Pass the plans on to the workflow's repair
      vars:
        _plans: "{{ ansible_play_hosts | map('extract', hostvars) | map(attribute='topology_result.approval', default='') }}"
      ansible.builtin.set_stats:
        aggregate: false
        data: "{{ {'drift_plans_' ~ _topology_slice: dict(ansible_play_hosts | zip(_plans) | selectattr(1))} }}"
      run_once: true  # noqa: run-once[task]
      when: awx_job_id is defined

    - name: Give each host its own verdict
      vars:
        _verdict: "{{ audit_report.hosts[inventory_hostname] if _topology_is_fleet else audit_report.summary }}"
      ansible.builtin.import_tasks: tasks/verdict.yml
