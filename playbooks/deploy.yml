---
# ansible-playbook plumbline.cloud.deploy -e @stack.yml
- name: Deploy a topology
  hosts: "{{ _topology_hosts }}"
  connection: local
  strategy: linear  # run_once depends on it.
  gather_facts: false
  vars_files: [vars/topology.yml]
  tasks:
    - name: Read the topology file
      ansible.builtin.include_tasks: tasks/read_file.yml
      when: "'topology_file' in _topology_given"

    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [topology_, plan_]
        files: "{{ _topology_loaded.ansible_included_var_files | default([]) }}"

    - name: Refuse to take a plan to destroy for a deploy
      ansible.builtin.fail:
        msg: plan_destroy is for plumbline.cloud.plan. To destroy the topology, run plumbline.cloud.destroy.
      when: plan_destroy | default(false) | bool

    - name: Make the cloud match the topology
      plumbline.cloud.topology:
        name: "{{ _topology_name }}"
        resources: "{{ topology_resources }}"
        prune: "{{ topology_prune | default(omit) }}"
        exact: "{{ topology_exact | default(omit) }}"
        audit_ignore: "{{ audit_ignore | default(omit) }}"
        allow_replace: "{{ topology_allow_replace | default(omit) }}"
        allow_data_loss: "{{ topology_allow_data_loss | default(omit) }}"
        only: "{{ topology_only if 'topology_only' in _topology_given else omit }}"
        plan_file: "{{ plan_file if 'plan_file' in _topology_given else omit }}"
        approval: >-
          {{ _topology_audit_plans[inventory_hostname] | mandatory('The audit passed on no plan for this host')
             if plan_from_audit | default(false) | bool else omit }}
        console: true
        concurrency: "{{ topology_concurrency | default(omit) }}"
        timeout: "{{ topology_timeout | default(omit) }}"
        cloud: "{{ cloud if 'cloud' in _topology_given else omit }}"
        region_name: "{{ topology_region if 'topology_region' in _topology_given else omit }}"
        auth: "{{ {'project_name': topology_project | string | trim} if 'topology_project' in _topology_given else omit }}"
        chdir: "{{ _topology_directory | default(omit, true) }}"
      register: topology_result

    - name: Publish the outcome
      ansible.builtin.import_tasks: tasks/publish_changes.yml

    - name: End check mode as the real run would end
      ansible.builtin.fail:
        msg: A real run would be refused, for the reasons above.
      when: topology_result.blockers | length > 0
