---
- name: Look for secrets
  hosts: nova_controllers:nova_computes
  gather_facts: false
  tasks:
    - name: Search the journal and the command lines for secrets
      ansible.builtin.shell:
        cmd: set -o pipefail; { journalctl --output=cat; ps -eo args; } | grep -a 'hus[h]-'
        executable: /bin/bash
      register: leaks
      changed_when: false
      failed_when: leaks.rc != 1
