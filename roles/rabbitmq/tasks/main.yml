---
- name: Deploy RabbitMQ
  any_errors_fatal: true
  block:
    - name: Check the input
      ansible.builtin.import_tasks: validate.yml

    - name: Install and configure the members
      ansible.builtin.import_tasks: configure.yml

    # After a cold start each waits for the others, so none may block the rest.
    - name: Start the stopped members together
      plumbline.cloud.rabbitmq_member:
        state: started
        watched: "{{ rabbitmq_watched }}"
      register: rabbitmq_started

    # Hosts that include a file with different variables run it one after another.
    - name: Restart the members that run with older settings, one at a time
      ansible.builtin.include_tasks: restart.yml
      loop: ["{{ inventory_hostname }}"]
      loop_control:
        loop_var: rabbitmq_turn
      when: rabbitmq_started.stale and not rabbitmq_absent

    - name: Say which restart is left for later
      ansible.builtin.debug:
        msg: RabbitMQ keeps its former settings until a run with {{ rabbitmq_absent | join(', ') }} back.
      when: rabbitmq_started.stale and rabbitmq_absent | length > 0

    - name: Wait for the members, and make the accounts match
      plumbline.cloud.rabbitmq_accounts:
        users: "{{ rabbitmq_users }}"
        nodes: "{{ rabbitmq_present | map('extract', rabbitmq_members) | map('regex_replace', '^', 'rabbit@') | list }}"
      when: inventory_hostname == rabbitmq_present | first and rabbitmq_started.running
