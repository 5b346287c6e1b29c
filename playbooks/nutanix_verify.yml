---
# ansible-playbook plumbline.cloud.nutanix_verify
# Credentials come from the NUTANIX_* variables. It only reads, unless it is also given -e verify_write=true
# -e verify_image=NAME -e verify_prism_element=NAME -e verify_subnet=NAME.
# A task's name starts with its phase, by which the report tells how far it got.
- name: Verify the Nutanix modules on a Prism Central
  hosts: localhost
  connection: local
  gather_facts: false
  vars_files: [vars/verify.yml]
  vars:
    # The variables without a prefix are those of release 0.1.0, where giving them was the leave to write.
    _released: "{{ query('ansible.builtin.varnames', '^(image|prism_element|subnet|template)$') }}"
    _needed: [image, prism_element, subnet]
    _verify_leave: "{{ verify_write if 'verify_write' in _verify_given else _needed is subset(_released) }}"
    _verify_missing: >-
      {{ _needed | reject('in', _released) | map('regex_replace', '^', 'verify_') | reject('in', _verify_given) | list }}
    _verify_template: >-
      {{ verify_template if 'verify_template' in _verify_given else template if 'template' in _released else {} }}
    _verify_file: nutanix-verify.json
    _verify_success: The Nutanix modules work on this Prism Central.
    _least:
      image: "{{ verify_image if 'verify_image' in _verify_given else image }}"
      memory_mib: 1024
      user_data: "#cloud-config"
    _template: "{{ _least | combine(_verify_template) }}"
    _changed_template: "{{ _template | combine({'user_data': _template.user_data ~ ' '}) }}"
    _domains:
      - prism_element: "{{ verify_prism_element if 'verify_prism_element' in _verify_given else prism_element }}"
        subnets: ["{{ verify_subnet if 'verify_subnet' in _verify_given else subnet }}"]
    _forms_of_user_data:
      user_data as a Jinja template: !unsafe "## template: jinja\n#cloud-config\nfinal_message: '{{ v1.instance_id }}'\n"
      user_data as a shell script: "#!/bin/sh\ntrue\n"
      user_data for Ignition: !unsafe '{"ignition": {"version": "3.2.0"}}'
  tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [verify_]

    - name: Begin
      ansible.builtin.import_tasks: tasks/verify_begin.yml

    - name: Go through the phases
      module_defaults:
        group/plumbline.cloud.nutanix:
          timeout: 900
      block:
        - name: Read | See what Prism Central offers
          plumbline.cloud.nutanix_cloud_info:
          register: _verify_cloud

        - name: Plan | The names exist
          plumbline.cloud.nutanix_machine_pool: &pool
            name: nodes
            cluster: "{{ _verify_name }}"
            replicas: 2
            template: "{{ _template }}"
            failure_domains: "{{ _domains }}"
            allow_replace: true  # for what a killed run has left
          check_mode: true
          changed_when: false
          when: not _verify_missing

        - name: Take a cluster and a cluster pool through their lives
          when: _verify_writes
          block:
            - name: Build | Remember to clean up
              ansible.builtin.set_fact:
                _verify_has_written: true

            - name: Build | Make two machines
              plumbline.cloud.nutanix_machine_pool: *pool

            - name: Build | A rerun changes nothing
              plumbline.cloud.nutanix_machine_pool: *pool
              register: _result
              failed_when: _result is failed or _result is changed

            - name: Change | One machine goes, and the other is rolled to other user data
              plumbline.cloud.nutanix_machine_pool: &changed_pool
                name: nodes
                cluster: "{{ _verify_name }}"
                replicas: 1
                template: "{{ _changed_template }}"
                failure_domains: "{{ _domains }}"
                allow_replace: true
              register: _result
              failed_when: _result is failed or _result.changes | map(attribute='action') | sort != ['delete', 'replace']

            - name: Change | Try other forms of user data, which a release may refuse
              plumbline.cloud.nutanix_machine_pool:
                name: trial
                cluster: "{{ _verify_name }}"
                replicas: 1
                template: "{{ _template | combine({'user_data': item.value}) }}"
                failure_domains: "{{ _domains }}"
                allow_replace: true
              loop: "{{ _forms_of_user_data | dict2items }}"
              loop_control:
                label: "{{ item.key }}"
              register: _verify_trials
              ignore_errors: true

            - name: Change | Drop the pool of those trials
              plumbline.cloud.nutanix_machine_pool:
                name: trial
                cluster: "{{ _verify_name }}"
                state: absent

            - name: Change | The cluster hibernates
              plumbline.cloud.nutanix_cluster:
                name: "{{ _verify_name }}"
                state: hibernated
              register: _result
              failed_when: _result is failed or _result.cluster.machines[0].power_state != 'stopped'

            - name: Change | Keep a spare cluster asleep
              plumbline.cloud.nutanix_cluster_pool:
                name: "{{ _verify_name }}"
                size: 1
                template:
                  - nutanix_machine_pool:
                      name: nodes
                      replicas: 1
                      template: "{{ _template }}"
                      failure_domains: "{{ _domains }}"

            - name: Change | A claim wakes it
              plumbline.cloud.nutanix_cluster_claim:
                name: "{{ _verify_name }}"
                pool: "{{ _verify_name }}"
              register: _result
              failed_when: _result is failed or _result.cluster_claim.machines[0].power_state != 'running'

            - name: Audit | The pool is as it was asked for
              plumbline.cloud.nutanix_machine_pool: *changed_pool
              check_mode: true
              register: _result
              failed_when: _result is failed or _result is changed

            - name: Audit | The pool differs from its first form
              plumbline.cloud.nutanix_machine_pool: *pool
              check_mode: true
              register: _result
              changed_when: false
              failed_when: _result is failed or _result.changes | map(attribute='action') | sort != ['create', 'replace']
      rescue:
        - name: Note the failure
          ansible.builtin.import_tasks: tasks/verify_failure.yml
      always:  # A removal that fails holds up no other.
        - name: Release the claim
          when: _verify_has_written
          block:
            - name: Remove | Release the claim
              plumbline.cloud.nutanix_cluster_claim:
                name: "{{ _verify_name }}"
                pool: "{{ _verify_name }}"
                state: absent
          rescue:
            - name: Note the failure
              ansible.builtin.import_tasks: tasks/verify_failure.yml

        - name: Delete the cluster pool
          when: _verify_has_written
          block:
            - name: Remove | Delete the cluster pool
              plumbline.cloud.nutanix_cluster_pool:
                name: "{{ _verify_name }}"
                state: absent
          rescue:
            - name: Note the failure
              ansible.builtin.import_tasks: tasks/verify_failure.yml

        - name: Delete the cluster
          when: _verify_has_written
          block:
            - name: Remove | Delete the cluster
              plumbline.cloud.nutanix_cluster:
                name: "{{ _verify_name }}"
                state: absent
          rescue:
            - name: Note the failure
              ansible.builtin.import_tasks: tasks/verify_failure.yml

        - name: Look for leftovers
          when: _verify_has_written
          block:
            - name: Remove | No machine or category is left
              plumbline.cloud.nutanix_cluster_info:
              register: _result
              failed_when: _result is failed or _result.clusters | selectattr('name', 'match', _verify_name) | list | length > 0
          rescue:
            - name: Note the failure
              ansible.builtin.import_tasks: tasks/verify_failure.yml

    - name: End
      ansible.builtin.import_tasks: tasks/verify_end.yml
