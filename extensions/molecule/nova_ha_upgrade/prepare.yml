---
- name: Deploy the last release, and use it
  hosts: localhost
  gather_facts: false
  vars:
    collections_path: "{{ test_directory }}/release"
  tasks:
    - name: Unpack it from the history
      ansible.builtin.shell:  # noqa: command-instead-of-module
        cmd: >-
          set -o pipefail; git archive --prefix=release/ansible_collections/plumbline/cloud/ {{ test_release }}
          | tar --extract --directory={{ test_directory | quote }}
        chdir: "{{ test_checkout }}"
        executable: /bin/bash
        creates: "{{ collections_path }}"

    - name: Run its playbook
      ansible.builtin.command:
        argv: >-
          {{ ['ansible-playbook', 'plumbline.cloud.nova_controller_ha'] + ansible_inventory_sources | map('regex_replace', '^', '--inventory=') | list }}
      environment:
        ANSIBLE_COLLECTIONS_PATH: "{{ collections_path }}"
      changed_when: true

    - name: Store data
      ansible.builtin.import_tasks: ../nova_ha/tasks/hosts.yml
      vars:
        hosts_command: run -- {{ ansible_playbook_python }} -m tests.controller.before_upgrade
