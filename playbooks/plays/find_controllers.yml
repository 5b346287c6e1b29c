---
# A play for a group without hosts would succeed.
- name: Look for controllers
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Insist on the group
      ansible.builtin.assert:
        that: groups['nova_controllers'] | default([]) | length > 0
        fail_msg: The inventory has no host in the group nova_controllers.
        quiet: true
