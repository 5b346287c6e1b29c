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
        arguments: ["{{ test_moved }}"]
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

- name: Start it on another network, and change passwords and the clusters' settings
  hosts: compute1
  gather_facts: false
  vars:
    playbook: plumbline.cloud.nova_controller_ha
  tasks:
    - name: Start it
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars: {purpose: with the database down, arguments: [--limit=nova_controllers, "{{ test_moved }}"]}

    - name: Expect the last write and the new address on the member that stopped first
      ansible.builtin.command: mariadb --skip-column-names --execute 'USE seen_by_ctl3; SELECT @@wsrep_node_address'
      delegate_to: ctl1
      register: moved
      changed_when: false
      failed_when: moved.stdout != '10.77.0.11'

    - name: Preview the changes
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars: {purpose: in check mode, arguments: [--check, --diff, "{{ test_moved }}", "{{ test_changed }}"]}

    - name: Expect the preview to get as far as Nova, and to show no secret
      ansible.builtin.assert:
        that:
          - run.stdout is search('[+]connection = .*/nova_api')
          - "'hush-' not in run.stdout + run.stderr"

    - name: Make the changes
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars: {purpose: with the changes, arguments: ["{{ test_moved }}", "{{ test_changed }}"]}

    - name: Take up the new password
      ansible.builtin.include_vars: inventory/changed.yml

    - name: Boot a server
      ansible.builtin.import_tasks: ../nova_ha/tasks/boot.yml
      vars: {server: fourth, expected: [first, second, third, fourth]}

- name: Turn on TLS, and change the manager of the virtual IPs
  hosts: compute1
  gather_facts: false
  tasks:
    - name: Make the changes
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars:
        playbook: plumbline.cloud.nova_controller_ha
        purpose: with TLS and keepalived
        arguments: ["{{ test_moved }}", "{{ test_changed }}", "{{ test_secured }}"]

    - name: Expect keepalived in place of Pacemaker
      ansible.builtin.command: systemctl is-active keepalived pacemaker corosync  # noqa: command-instead-of-module
      delegate_to: ctl1
      register: managers
      changed_when: false
      failed_when: managers.stdout_lines != ['active', 'inactive', 'inactive']

    - name: Take up TLS
      ansible.builtin.include_vars: inventory/secured.yml

    - name: Boot a server
      ansible.builtin.import_tasks: ../nova_ha/tasks/boot.yml
      vars: {server: fifth, expected: [first, second, third, fourth, fifth]}

- name: Replace a member with a host that holds other data
  hosts: ctl3
  gather_facts: false
  vars:
    playbook: plumbline.cloud.nova_controller_ha
    arguments: [--limit=nova_controllers, "{{ test_moved }}", "{{ test_changed }}", "{{ test_secured }}"]
    refused: true
  tasks:
    - name: Give it a database from before Galera
      ansible.builtin.shell:  # noqa: command-instead-of-module
        cmd: >-
          systemctl stop mariadb database-router && rm -f /etc/mysql/mariadb.conf.d/90-plumbline.cnf /var/lib/mysql/grastate.dat
          && systemctl start mariadb && mariadb --execute 'CREATE DATABASE precious'
      changed_when: true

    - name: Have it join
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars: {purpose: with other data on a new member}

    # The member is now configured, so only the comparison of the data can hold it again.
    - name: Remove its hold
      ansible.builtin.command: unlink /etc/mysql/plumbline-hold
      changed_when: true

    - name: Have it join again
      ansible.builtin.import_tasks: ../nova_ha/tasks/rerun.yml
      vars: {purpose: with other data on a configured member}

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
