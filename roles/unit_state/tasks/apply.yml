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

# One task, so that the next host's turn comes only after the wait.
- name: Refresh stale units, one host at a time
  ansible.builtin.shell:  # noqa: command-instead-of-module
    cmd: >-
      systemctl daemon-reload && systemctl {{ 'reload' if unit_state_refresh == 'reloaded' else 'restart' }} {{ item | quote }}
      && { {{ unit_state_settle }}; }
  changed_when: true
  loop: "{{ unit_state_units | list }}"
  throttle: 1
  when:
    - not ansible_check_mode
    - unit_state_found[item] == 'stale'

# On a fresh host, systemd does not know the units yet.
- name: Report the units that would be started or refreshed
  ansible.builtin.debug:
    msg: "{{ item }} is {{ 'disabled' if unit_state_found[item] == 'current' else unit_state_found[item] }}."
  loop: "{{ unit_state_units | list }}"
  changed_when: true
  when:
    - ansible_check_mode
    - unit_state_found[item] != 'current' or item in unit_state_disabled
