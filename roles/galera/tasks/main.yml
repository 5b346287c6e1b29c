---
- name: Deploy Galera
  any_errors_fatal: true
  block:
    - name: Check the input
      ansible.builtin.import_tasks: validate.yml

    - name: Install and configure the members
      ansible.builtin.import_tasks: configure.yml

    - name: Start the members that are not in the cluster
      ansible.builtin.import_tasks: start.yml

    - name: Make the databases and accounts match
      plumbline.cloud.galera_accounts:
        databases: "{{ galera_databases }}"
        users: "{{ galera_users }}"
        hosts: "{{ galera_members.values() | list }}"
        local_users: "{{ ['prometheus'] if galera_metrics_listener else [] }}"
      when: inventory_hostname == galera_present | first and (galera_found.member.primary or not ansible_check_mode)

    # Hosts that include a file with different variables run it one after another.
    - name: Restart the members that run with older settings, one at a time
      ansible.builtin.include_tasks: restart.yml
      loop: ["{{ inventory_hostname }}"]
      loop_control:
        loop_var: galera_turn
      when: galera_joined.stale and not galera_absent

    - name: Say which restart is left for later
      ansible.builtin.debug:
        msg: MariaDB keeps its former settings until a run with {{ galera_absent | join(', ') }} back.
      when: galera_joined.stale and galera_absent | length > 0

    - name: Run the agent that elects the writer
      ansible.builtin.include_role:
        name: plumbline.cloud.running_units
      vars:
        running_units_wanted: [{name: galera-agent, files: ["{{ galera_programs }}/agent.py"]}]

    - name: Run or remove the Prometheus endpoint
      ansible.builtin.import_tasks: metrics.yml
