---
# ansible-playbook plumbline.cloud.verify -e cloud=NAME
# It only reads, unless it is also given -e verify_write=true -e verify_image=NAME -e verify_flavor=NAME.
# A task's name starts with its phase, by which the report tells how far it got.
- name: Verify the collection on an OpenStack cloud
  hosts: "{{ _topology_hosts }}"
  connection: local
  gather_facts: false
  vars_files: [vars/topology.yml, vars/verify.yml, vars/verify_stack.yml]
  vars:
    _verify_leave: "{{ verify_write if 'verify_write' in _verify_given else false }}"
    _verify_missing: "{{ ['verify_image', 'verify_flavor'] | reject('in', _verify_given) | list }}"
    _verify_template: "{{ verify_template if 'verify_template' in _verify_given else {} }}"
    _verify_file: "verify{{ '-' ~ inventory_hostname | urlencode | replace('/', '%2F') if _topology_is_fleet else '' }}.json"
    _verify_success: The collection works on this cloud.
  tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [topology_, verify_]

    - name: Begin
      ansible.builtin.import_tasks: tasks/verify_begin.yml

    - name: Choose names that nothing in the project has
      ansible.builtin.set_fact:
        _verify_suffix: "r{{ 1000000 | random }}"

    - name: Go through the phases
      module_defaults:
        group/plumbline.cloud.openstack:
          timeout: "{{ topology_timeout | default(900) }}"
          cloud: "{{ cloud if 'cloud' in _topology_given else omit }}"
          region_name: "{{ topology_region if 'topology_region' in _topology_given else omit }}"
          auth: "{{ {'project_name': topology_project | string | trim} if 'topology_project' in _topology_given else omit }}"
          chdir: "{{ _topology_directory | default(omit, true) }}"
        plumbline.cloud.topology:
          name: "{{ _verify_name }}"
      block:
        - name: Read | See what the cloud offers
          plumbline.cloud.cloud_info:
          register: _verify_cloud

        - name: Read | The external network can be tried
          ansible.builtin.assert:
            that: _verify_has_own_network | bool
            fail_msg: >-
              verify_external_network is for the stack's router, and the stack has none
              {{ 'when verify_network is given' if 'router' in _verify_offered else 'as this cloud offers no routers' }}.
              Leave it out. To plug the server into a network, give verify_network.
            quiet: true
          when: "'verify_external_network' in _verify_given"

        - name: Plan | Nothing stands in the stack's way
          vars: {_verify_round: 1}
          plumbline.cloud.topology:
            resources: "{{ _verify_stack }}"
          check_mode: true
          register: _result
          changed_when: false
          failed_when: _result is failed or _result.blockers | length > 0
          when: not _verify_missing

        - name: Plan | The stack could be removed again
          plumbline.cloud.topology:
            state: absent
          check_mode: true
          register: _result
          changed_when: false
          failed_when: _result is failed or _result.blockers | length > 0
          when: not _verify_missing

        - name: Take the stack through its life
          when: _verify_writes
          block:
            - name: Build | Remember to clean up
              ansible.builtin.set_fact:
                _verify_has_written: true

            - name: Build | Make the stack
              vars: {_verify_round: 1}
              plumbline.cloud.topology:
                resources: "{{ _verify_stack }}"

            - name: Build | A rerun changes nothing
              vars: {_verify_round: 1}
              plumbline.cloud.topology:
                resources: "{{ _verify_stack }}"
              register: _result
              failed_when: _result is failed or _result is changed

            - name: Change | Each resource is updated in place
              vars: {_verify_round: 2}
              plumbline.cloud.topology:
                resources: "{{ _verify_stack }}"
              register: _result
              failed_when: >-
                _result is failed or _result.changes | map(attribute='action') | list != ['update'] * _verify_stack | length

            - name: Audit | The stack is as it was asked for
              vars: {_verify_round: 2}
              plumbline.cloud.topology:
                resources: "{{ _verify_stack }}"
                report_unmanaged: true
              check_mode: true
              register: _result
              failed_when: _result is failed or _result.changes | length > 0

            - name: Audit | Each resource differs from its first form
              vars: {_verify_round: 1}
              plumbline.cloud.topology:
                resources: "{{ _verify_stack }}"
              check_mode: true
              register: _result
              changed_when: false
              failed_when: _result is failed or _result.changes | length != _verify_stack | length
      rescue:
        - name: Note the failure
          ansible.builtin.import_tasks: tasks/verify_failure.yml
      always:
        - name: Clean up
          when: _verify_has_written
          block:
            - name: Remove | Delete all that carries the mark
              plumbline.cloud.topology:
                state: absent

            - name: Remove | Nothing is left
              plumbline.cloud.topology:
                state: absent
              check_mode: true
              register: _result
              failed_when: _result is failed or _result.changes | length > 0
          rescue:
            - name: Note the failure
              ansible.builtin.import_tasks: tasks/verify_failure.yml

    - name: End
      ansible.builtin.import_tasks: tasks/verify_end.yml
