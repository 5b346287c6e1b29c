---
- name: Boot a server through the virtual IP
  hosts: compute1
  gather_facts: false
  tasks:
    - name: Make what a server needs
      ansible.builtin.import_tasks: ../nova_ha/tasks/stock.yml

    - name: Boot the first server
      ansible.builtin.import_tasks: ../nova_ha/tasks/boot.yml
      vars: {server: first, expected: [first]}

- name: Expect the controllers to run none of the relations
  hosts: nova_controllers
  gather_facts: false
  tasks:
    - name: List the listening sockets
      ansible.builtin.command: ss --listening --tcp --numeric --no-header
      register: sockets
      changed_when: false

    - name: Expect SSH, the API and metadata
      ansible.builtin.assert:
        that: sockets.stdout | regex_findall(':([0-9]+) ') | unique | sort == ['22', '8774', '8775']
