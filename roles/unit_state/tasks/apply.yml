---
- name: Find the state of the units
  ansible.builtin.import_tasks: main.yml

- name: Enable and start the units
  ansible.builtin.systemd_service:
    name: "{{ item }}"
    enabled: true
    state: started
    daemon_reload: true
  loop: "{{ unit_state_units | list }}"
  when:
    - not ansible_check_mode
    - unit_state_found[item] == 'stopped' or item in unit_state_disabled

# With throttle, the other hosts would still take their turns after a failure.
- name: Refresh stale units, one host at a time
  ansible.builtin.include_tasks:
    file: refresh.yml
    apply:
      any_errors_fatal: true
  loop: "{{ ansible_play_hosts }}"
  loop_control:
    loop_var: unit_state_turn
  when:
    - not ansible_check_mode
    - unit_state_turn == inventory_hostname and 'stale' in unit_state_found.values()

# On a fresh host, systemd does not know the units yet.
- name: Report the units that would be started or refreshed
  ansible.builtin.debug:
    msg: "{{ item }} is {{ 'disabled' if unit_state_found[item] == 'current' else unit_state_found[item] }}."
  loop: "{{ unit_state_units | list }}"
  changed_when: true
  when:
    - ansible_check_mode
    - unit_state_found[item] != 'current' or item in unit_state_disabled
