---
# ansible-playbook plumbline.cloud.plan -e @stack.yml -e plan_file=stack.plan
- name: Plan a change to a topology
  hosts: "{{ _topology_hosts }}"
  connection: local
  strategy: linear  # run_once depends on it.
  gather_facts: false
  vars_files: [vars/topology.yml]
  tasks:
    - name: Remove the last plan, which would pass for this one's if anything below fails
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: >-
        {{ [plan_file | default(''), plan_markdown_file | default('')] | select | select('string')
           | map('expanduser') | map('realpath') | select('file') | list }}
      when: lookup('ansible.builtin.file', item)[:100] is search('"plumbline_plan"|^<!-- A plan of plumbline.cloud')
      delegate_to: localhost
      check_mode: false
      changed_when: false

    - name: Read the topology file
      ansible.builtin.include_tasks: tasks/read_file.yml
      when: "'topology_file' in _topology_given"

    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [topology_, plan_]
        files: "{{ _topology_loaded.ansible_included_var_files | default([]) }}"

    - name: Check that each host has files of its own
      vars:
        _files: "{{ [plan_file | default(''), plan_markdown_file | default('')] | select }}"
      ansible.builtin.assert:
        that: _files | reject('contains', inventory_hostname) | list | length == 0
        fail_msg: Each host of a fleet needs a plan of its own. Use inventory_hostname in the file's name.
        quiet: true
      when: ansible_play_hosts_all | length > 1

    - name: Say what a run would change
      vars:
        _destroys: "{{ plan_destroy | default(false) | bool }}"
      plumbline.cloud.topology:
        name: "{{ _topology_name }}"
        resources: "{{ topology_resources if 'topology_resources' in _topology_given or not _destroys else [] }}"
        state: "{{ 'absent' if _destroys else 'present' }}"
        prune: "{{ topology_prune | default(omit) }}"
        exact: "{{ topology_exact | default(omit) }}"
        audit_ignore: "{{ audit_ignore | default(omit) }}"
        allow_replace: "{{ topology_allow_replace | default(omit) }}"
        allow_data_loss: "{{ topology_allow_data_loss | default(omit) }}"
        only: "{{ topology_only if 'topology_only' in _topology_given else omit }}"
        save_plan: "{{ plan_file if 'plan_file' in _topology_given else omit }}"
        save_markdown: "{{ plan_markdown_file if 'plan_markdown_file' in _topology_given else omit }}"
        console: true
        concurrency: "{{ topology_concurrency | default(omit) }}"
        timeout: "{{ topology_timeout | default(omit) }}"
        cloud: "{{ cloud if 'cloud' in _topology_given else omit }}"
        region_name: "{{ topology_region if 'topology_region' in _topology_given else omit }}"
        auth: "{{ {'project_name': topology_project | string | trim} if 'topology_project' in _topology_given else omit }}"
        chdir: "{{ _topology_directory | default(omit, true) }}"
      check_mode: true
      register: topology_result

    - name: End as the real run would end
      ansible.builtin.fail:
        msg: A real run would be refused, for the reasons above.
      when: topology_result.blockers | length > 0
