---
# ansible-playbook plumbline.cloud.migrate -e migrate_path=. --check --diff
- name: Move a playbook tree from openstack.cloud
  hosts: localhost
  connection: local
  gather_facts: false
  tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [migrate_]

    - name: Make a file for the report, outside the tree
      ansible.builtin.tempfile:
        prefix: plumbline-migration-
        suffix: .txt
      when: migrate_report_file is not defined
      check_mode: false
      changed_when: false
      register: migrate_temporary

    - name: Rewrite the files
      plumbline.cloud.migration:
        path: "{{ migrate_path | mandatory('Name the directory to rewrite, as in -e migrate_path=.') }}"
        report_file: "{{ migrate_report_file | default(migrate_temporary.path) }}"
      register: migrate_result

    - name: Report
      ansible.builtin.debug:
        msg: "{{ migrate_result.report }}"
