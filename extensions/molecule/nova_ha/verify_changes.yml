---
- name: Show and undo a change that was made by hand
  hosts: ctl2
  gather_facts: false
  tasks:
    - name: Edit nova.conf
      ansible.builtin.replace:
        path: /etc/nova/nova.conf
        regexp: ^max_attempts = 20$
        replace: "max_attempts = 7\npassword = {{ 'hsuh' | reverse }}-by-hand"
      no_log: true

    - name: Check
      ansible.builtin.import_tasks: tasks/rerun.yml
      vars: {purpose: in check mode, arguments: [--check, --diff, -vvv, --limit=ctl2]}

    - name: Expect the edit in the diff, and no secret
      ansible.builtin.assert:
        that:
          - "'-max_attempts = 7' in run.stdout and '+max_attempts = 20' in run.stdout"
          - "'-password = ********' in run.stdout"
          - "'hush-' not in run.stdout + run.stderr"

    - name: Give an option that Nova ignores
      ansible.builtin.import_tasks: tasks/rerun.yml
      vars:
        purpose: with the charm's flag
        arguments: [--limit=ctl2, --extra-vars, '{"nova_controller_overrides": "scheduler_max_attempts=20"}']
        refused: true

    - name: Expect a pointer to the right option
      ansible.builtin.assert:
        that: "'Use [scheduler] max_attempts' in run.stdout + run.stderr"

- name: Change a setting under load
  hosts: compute1
  gather_facts: false
  tasks:
    - name: Log in
      ansible.builtin.import_tasks: tasks/token.yml

    - name: Start listing servers without pause
      ansible.builtin.shell:
        cmd: >-
          rm -f /run/enough; while [ ! -e /run/enough ]; do
          curl --silent --cacert {{ test_ca }} --header "X-Auth-Token: {{ login.x_subject_token }}"
          --output /dev/null --write-out '%{http_code}\n' --rate 5/s '{{ test_public }}:8774/v2.1/servers?limit=[1-10]';
          done
      async: 3600
      poll: 0
      register: requests
      changed_when: false

    - name: Restart every controller
      ansible.builtin.import_tasks: tasks/rerun.yml
      vars:
        purpose: with a new setting
        arguments: [--extra-vars, '{"nova_controller_overrides": {"scheduler": {"max_attempts": 21}}}']

    - name: End the requests
      ansible.builtin.file:
        path: /run/enough
        state: touch
        mode: "0600"

    - name: Collect their statuses
      ansible.builtin.async_status:
        jid: "{{ requests.ansible_job_id }}"
      register: statuses
      until: statuses.finished
      retries: 60
      delay: 1

    - name: Expect three restarts and no failed request
      ansible.builtin.assert:
        that:
          - run.stdout | regex_findall(restart) | sort == ['ctl1', 'ctl2', 'ctl3']
          - statuses.stdout_lines | unique | list == ['200']
      vars:
        restart: 'Start the units anew.*\s+changed: .(ctl\d)'
