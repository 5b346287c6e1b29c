---
- name: Run the units
  any_errors_fatal: true
  block:
    # What is stopped serves nobody, so it starts on all hosts at once and before any other host is drained.
    - name: Enable and start {{ _running_units_names }}
      plumbline.cloud.systemd_units:
        units: "{{ running_units_wanted }}"
        absent: "{{ running_units_absent }}"
        timeout: "{{ running_units_timeout }}"
      register: _running_units_found

    - name: Wait until every HAProxy sends requests to the hosts that need no restart
      plumbline.cloud.haproxy_backends:
        state: ready
        hosts: "{{ ansible_play_hosts | difference(_running_units_stale_hosts) }}"
        services: "{{ running_units_balanced }}"
        timeout: "{{ running_units_timeout }}"
      delegate_to: "{{ running_units_balancer }}"
      loop: "{{ running_units_balancers if running_units_balanced and not ansible_check_mode else [] }}"
      loop_control:
        loop_var: running_units_balancer
      run_once: true  # noqa: run-once[task]

    # Hosts that include a file with different variables run it one after another. With throttle, the other hosts would
    # still take their turns after a failure.
    - name: Refresh stale units, one host at a time
      ansible.builtin.include_tasks: refresh.yml
      loop: ["{{ inventory_hostname }}"]
      loop_control:
        loop_var: running_units_turn
      when: running_units_in_turn | bool and _running_units_found.stale | length > 0 and not running_units_awaited

    - name: Refresh stale units on one host, and then on all
      ansible.builtin.include_tasks: refresh_together.yml
      when: not running_units_in_turn | bool and _running_units_found.stale | length > 0 and not running_units_awaited

    - name: Say which restart is left for later
      ansible.builtin.debug:
        msg: "{{ _running_units_found.stale | join(', ') }} keeps its former settings until a run with {{ running_units_awaited | join(', ') }} back."
      when: running_units_awaited | length > 0 and _running_units_found.stale | length > 0
