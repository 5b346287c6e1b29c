---
- name: Expect Keystone to tell concurrent callers apart
  hosts: compute1
  gather_facts: false
  tasks:
    - name: Log in
      ansible.builtin.import_tasks: tasks/token.yml

    - name: Trade the token for one without a project
      ansible.builtin.uri:
        url: "{{ test_public }}:5000/v3/auth/tokens"
        method: POST
        body_format: json
        body: {auth: {identity: {methods: [token], token: {id: "{{ login.x_subject_token }}"}}, scope: unscoped}}
        ca_path: "{{ test_ca }}"
        status_code: 201
      register: unscoped

    - name: Ask one Keystone for the users with both tokens at once
      ansible.builtin.shell:
        cmd: |
          ask() {
            curl --silent --parallel --parallel-immediate --parallel-max 4 --max-time 60 --header "X-Auth-Token: $2" \
              --output /dev/null --write-out "$1 %{http_code}\n" 'http://10.77.1.11:5000/v3/users?name=[1-40]' >"/run/$1"
          }
          ask admin {{ login.x_subject_token | quote }} & ask unscoped {{ unscoped.x_subject_token | quote }}
          wait && cat /run/admin /run/unscoped
      register: answers
      changed_when: false

    - name: Expect each to get its own answer
      ansible.builtin.assert:
        that: answers.stdout_lines == ['admin 200'] * 40 + ['unscoped 403'] * 40

- name: Expect an error, not an empty list, while Nova cannot read a cell
  hosts: compute1
  gather_facts: false
  tasks:
    - name: List the servers without their table
      block:
        - name: Hide the table
          ansible.builtin.command: mariadb --execute 'RENAME TABLE nova.instances TO nova.hidden'
          delegate_to: ctl1
          changed_when: true

        - name: List the servers
          ansible.builtin.uri:
            url: "{{ test_public }}:8774/v2.1/servers"
            headers: {X-Auth-Token: "{{ login.x_subject_token }}"}
            ca_path: "{{ test_ca }}"
            status_code: 500
      always:
        - name: Put the table back
          ansible.builtin.command: mariadb --execute 'RENAME TABLE nova.hidden TO nova.instances'
          delegate_to: ctl1
          changed_when: true

- name: Expect a busy API to be slow, not dead
  hosts: compute1
  gather_facts: false
  tasks:
    - name: Ask for far more at once than all workers have threads
      ansible.builtin.command:  # noqa: command-instead-of-module
        cmd: >-
          curl --silent --parallel --parallel-immediate --parallel-max 300 --max-time 300 --cacert {{ test_ca }}
          --header "X-Auth-Token: {{ login.x_subject_token }}" --output /dev/null --write-out '%{http_code}\n'
          '{{ test_public }}:8774/v2.1/servers?limit=[1-600]'
      register: burst
      changed_when: false

    - name: Expect every request to succeed
      ansible.builtin.assert:
        that: burst.stdout_lines == ['200'] * 600
