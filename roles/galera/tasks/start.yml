---
- name: Start the cluster or complete it
  when: galera_cold or galera_running | length < galera_present | length or galera_running | map(attribute='view') | unique | length > 1
  vars:
    galera_running: "{{ galera_present | map('extract', hostvars, ['galera_found', 'member']) | selectattr('primary') | list }}"
    # Members with and without TLS cannot talk, so that change stops them all.
    galera_cold: "{{ galera_running | length == 0 or galera_running | rejectattr('encrypted', 'eq', galera_tls | bool) | list | length > 0 }}"
  block:
    - name: Refuse to guess which member has the newest data
      ansible.builtin.fail:
        msg: >-
          The cluster has to start anew, and {{ galera_awaited | join(', ') }} may have the newest data but is
          unreachable or not in this play. Bring every member back and run this again. For a controller that will never
          return, run plumbline.cloud.nova_controller_replace with nova_replace_force.
      when: galera_cold and galera_awaited | length > 0
      vars:
        galera_awaited: "{{ galera_members | list | difference(galera_present + galera_forgotten) }}"

    - name: Stop and hold the members outside the cluster, and read how far their data goes
      plumbline.cloud.galera_member:
        state: "{{ 'stopped' if galera_cold else 'held' }}"
      register: galera_held

    - name: Start the cluster from the newest data
      plumbline.cloud.galera_member:
        state: bootstrapped
      when:
        - not ansible_check_mode
        - inventory_hostname == galera_positions | plumbline.cloud.galera_first_member
      vars:
        galera_positions: "{{ dict(galera_present | zip(galera_present | map('extract', hostvars, ['galera_held', 'position']))) }}"

- name: Join the cluster
  plumbline.cloud.galera_member:
    state: joined
    watched: "{{ galera_watched }}"
    timeout: "{{ galera_start_timeout }}"
  # A member can copy its data to one other at a time.
  throttle: 1
  register: galera_joined
