---
# ansible-playbook plumbline.cloud.export -e export_file=stack.yml
- name: Export a project as a topology
  hosts: "{{ _topology_hosts }}"
  connection: local
  strategy: linear  # run_once depends on it.
  gather_facts: false
  vars_files: [vars/topology.yml]
  tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [topology_, export_]

    - name: Work out the destination
      ansible.builtin.set_fact:
        _export_path: >-
          {{ export_file | mandatory('Name the file to write, as in -e export_file=stack.yml') | expanduser | realpath }}

    - name: Check that it is no directory
      ansible.builtin.assert:
        that: _export_path is not directory
        fail_msg: "export_file must name a file, but {{ _export_path }} is a directory."
        quiet: true

    - name: Check that nobody's work is in it
      ansible.builtin.assert:
        that: _export_path is not exists or _export_path is plumbline.cloud.unedited_export
        fail_msg: >-
          {{ _export_path }} is not an export, or was edited since. Name another export_file, or replace it with
          -e export_overwrite=true.
        quiet: true
      when: not export_overwrite | default(false) | bool

    - name: Check that no other host writes there
      vars:
        _paths: "{{ ansible_play_hosts_all | map('extract', hostvars, '_export_path') | select('defined') | list }}"
      ansible.builtin.assert:
        that: _paths | select('eq', _export_path) | list | length == 1
        fail_msg: "Several hosts would write {{ _export_path }}. Use inventory_hostname in export_file."
        quiet: true

    - name: Read the project
      plumbline.cloud.topology_info:
        name: "{{ topology_name | default(omit) }}"
        adopt: "{{ export_adopt | default(omit) }}"
        timeout: "{{ topology_timeout | default(omit) }}"
        cloud: "{{ cloud if 'cloud' in _topology_given else omit }}"
        region_name: "{{ topology_region if 'topology_region' in _topology_given else omit }}"
        auth: "{{ {'project_name': topology_project | string | trim} if 'topology_project' in _topology_given else omit }}"
        chdir: "{{ _topology_directory | default(omit, true) }}"
      register: export_result

    - name: Create the file's directory
      ansible.builtin.file:
        path: "{{ _export_path | dirname }}"
        state: directory
        mode: u+rwx
      delegate_to: localhost
      when: _export_path | dirname is not directory

    - name: Replace the file in one step
      ansible.builtin.copy:
        content: "{{ export_result | plumbline.cloud.to_topology_file }}"
        dest: "{{ _export_path }}"
        mode: u+rw
      delegate_to: localhost

    - name: Publish the outcome
      vars:
        _exported: "{{ ansible_play_hosts | map('extract', hostvars, ['export_result', 'resources']) | list }}"
      ansible.builtin.set_stats:
        aggregate: false
        data:
          export: "{{ {'resources': _exported | map('length') | sum} }}"
      run_once: true  # noqa: run-once[task]
