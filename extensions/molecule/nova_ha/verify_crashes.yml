---
- name: Find the holder of the virtual IPs
  hosts: nova_controllers
  gather_facts: false
  tasks:
    - name: List this host's addresses
      ansible.builtin.command: ip -brief address
      register: addresses
      changed_when: false

    - name: Group the holder
      ansible.builtin.group_by:
        key: holder
      when: "'10.77.0.10/' in addresses.stdout"

    - name: Make it the database writer too, which is the worst host to lose
      ansible.builtin.command:
        cmd: mariadb
        stdin: UPDATE plumbline.writer SET address = '{{ internal_address }}'; CREATE USER IF NOT EXISTS onlooker;
      when: "'holder' in group_names"
      changed_when: true

- name: Keep a database session busy on each of the others
  hosts: nova_controllers:!holder
  gather_facts: false
  vars:
    client: mariadb --host=127.0.0.1 --user=onlooker --skip-ssl --skip-column-names --skip-reconnect --unbuffered
  tasks:
    - name: Wait until the router has found the writer
      ansible.builtin.command: "{{ client }} --execute 'SELECT @@wsrep_node_name'"
      register: writer
      changed_when: false
      until: writer.stdout == groups.holder[0]
      retries: 30
      delay: 1

    # TCP sends no keepalive while a query is in flight, and would repeat that query for a quarter of an hour.
    - name: Query it until the session ends
      ansible.builtin.shell:
        cmd: set -o pipefail; for turn in {1..3000}; do echo 'SELECT @@wsrep_node_name;'; sleep 0.5; done | {{ client }}
        executable: /bin/bash
      async: 1500
      poll: 0
      register: session
      changed_when: false

- name: Crash one controller
  hosts: compute1
  gather_facts: false
  tasks:
    - name: Expect one holder
      ansible.builtin.assert:
        that: groups.holder | length == 1

    - name: Crash it
      ansible.builtin.import_tasks: tasks/hosts.yml
      vars: {hosts_command: "crash {{ groups.holder[0] }}"}

    - name: Wait for the virtual IP
      ansible.builtin.import_tasks: tasks/token.yml

    - name: Boot a server without that host
      ansible.builtin.import_tasks: tasks/boot.yml
      vars: {server: second, expected: [first, second]}

- name: Expect the routers to have ended the dead writer's sessions
  hosts: nova_controllers:!holder
  gather_facts: false
  tasks:
    - name: Collect the session's end
      ansible.builtin.async_status:
        jid: "{{ session.ansible_job_id }}"
      register: ended
      until: ended.finished
      retries: 30
      delay: 1
      failed_when: >-
        'Lost connection' not in ended.stderr | default('') or ended.stdout_lines | unique | list != groups.holder

- name: Bring the host back, and then crash all
  hosts: compute1
  gather_facts: false
  tasks:
    - name: Bring the host back
      ansible.builtin.import_tasks: tasks/hosts.yml
      vars: {hosts_command: "boot {{ groups.holder[0] }}"}

    - name: Expect it to rejoin unaided
      ansible.builtin.import_tasks: tasks/whole.yml

    - name: Crash all three
      ansible.builtin.import_tasks: tasks/hosts.yml
      vars: {hosts_command: crash ctl1 ctl2 ctl3}

    - name: Start them cold
      ansible.builtin.import_tasks: tasks/hosts.yml
      vars: {hosts_command: boot ctl1 ctl2 ctl3}

    - name: Expect them to recover unaided
      ansible.builtin.import_tasks: tasks/whole.yml

    - name: Boot a server after the cold start
      ansible.builtin.import_tasks: tasks/boot.yml
      vars: {server: third, expected: [first, second, third]}
