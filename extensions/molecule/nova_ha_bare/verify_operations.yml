---
- name: Refuse to move a running database
  hosts: compute1
  gather_facts: false
  tasks:
    - name: Give it another network
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars:
        playbook: plumbline.cloud.nova_controller_ha
        purpose: with another network
        arguments: [--extra-vars, "{{ {'nova_ha_networks': nova_ha_networks | combine({'database': '10.77.0.0/24'})} | to_json }}"]
        refused: true

    - name: Expect the reason, and no change
      ansible.builtin.assert:
        that:
          - "'wsrep_node_address' in run.stdout + run.stderr"
          - run.stdout is not search('changed=[1-9]')

- name: Shut the database down so that only the last member has the newest data
  hosts: nova_controllers
  gather_facts: false
  serial: 1
  tasks:
    - name: Write to it
      ansible.builtin.command: mariadb --execute 'CREATE DATABASE seen_by_{{ inventory_hostname }}'
      changed_when: true

    - name: Stop this member
      ansible.builtin.systemd_service:
        name: mariadb
        state: stopped

- name: Start it again, and change passwords and the clusters' settings
  hosts: compute1
  gather_facts: false
  vars:
    playbook: plumbline.cloud.nova_controller_ha
    changes: --extra-vars=@{{ playbook_dir }}/inventory/changed.yml
  tasks:
    - name: Start it
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars: {purpose: with the database down, arguments: [--limit=nova_controllers]}

    - name: Expect the last write on the member that stopped first
      ansible.builtin.command: mariadb --execute 'USE seen_by_ctl3'
      delegate_to: ctl1
      changed_when: false

    - name: Preview the changes
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars: {purpose: in check mode, arguments: [--check, --diff, "{{ changes }}"]}

    - name: Expect the preview to get as far as Nova, and to show no secret
      ansible.builtin.assert:
        that:
          - run.stdout is search('[+]connection = .*/nova_api')
          - "'hush-' not in run.stdout + run.stderr"

    - name: Make the changes
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars: {purpose: with the changes, arguments: ["{{ changes }}"]}

    - name: Take up the new password
      ansible.builtin.include_vars: inventory/changed.yml

    - name: Boot a server
      ansible.builtin.import_tasks: ../nova_ha/tasks/boot.yml
      vars: {server: fourth, expected: [first, second, third, fourth]}

- name: Replace a member with a host that holds other data
  hosts: ctl3
  gather_facts: false
  tasks:
    - name: Give it a database from before Galera
      ansible.builtin.shell:  # noqa: command-instead-of-module
        cmd: >-
          systemctl stop mariadb database-router && rm -f /etc/mysql/mariadb.conf.d/90-plumbline.cnf /var/lib/mysql/grastate.dat
          && systemctl start mariadb && mariadb --execute 'CREATE DATABASE precious'
      changed_when: true

    - name: Have it join
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars:
        playbook: plumbline.cloud.nova_controller_ha
        purpose: with other data on a member
        arguments: ["--extra-vars=@{{ playbook_dir }}/inventory/changed.yml"]
        refused: true

    - name: Start it as a boot would
      ansible.builtin.shell: systemctl start mariadb; systemctl is-active mariadb; ls /var/lib/mysql  # noqa: command-instead-of-module
      register: member
      changed_when: false

    - name: Expect a refusal that lasts
      ansible.builtin.assert:
        that:
          - "'would overwrite ctl3' in run.stdout + run.stderr"
          - member.stdout_lines[0] == 'inactive'
          - "'precious' in member.stdout_lines"
