---
- name: Check the cloud from the hosts' networks
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Run each file of checks, until one fails
      ansible.builtin.include_tasks: tasks/hosts.yml
      loop: "{{ test_checks }}"
      vars:
        hosts_command: run -- {{ ansible_playbook_python }} -m pytest --tb=short tests/controller/test_{{ item }}.py
