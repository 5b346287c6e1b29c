---
- name: Refresh the stale units of {{ unit_state_turn }}
  ansible.builtin.shell:  # noqa: command-instead-of-module
    cmd: >-
      systemctl daemon-reload && systemctl {{ 'reload' if unit_state_refresh == 'reloaded' else 'restart' }} {{ item | quote }}
      && { {{ unit_state_settle }}; }
  changed_when: true
  loop: "{{ unit_state_units | list }}"
  when: unit_state_found[item] == 'stale'
