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

- name: Refuse to take over the first cloud's user or endpoints
  hosts: compute1
  gather_facts: false
  tasks:
    - name: Deploy a second region with another password
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars:
        playbook: plumbline.cloud.nova_controller_ha
        purpose: for a second region
        arguments: ["--extra-vars=@{{ playbook_dir }}/inventory/second_region.yml"]
        refused: true

    - name: Expect the way out to be named
      ansible.builtin.assert:
        that: "'nova_ha_existing.keystone.user_suffix' in run.stdout + run.stderr"

    - name: Deploy a second cloud in the same region
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars:
        playbook: plumbline.cloud.nova_controller_ha
        purpose: for a second cloud
        arguments: ["--extra-vars=@{{ playbook_dir }}/inventory/second_cloud.yml"]
        refused: true

    - name: Expect that way out to be named
      ansible.builtin.assert:
        that: "'a nova_ha_region of your own' in run.stdout + run.stderr"
