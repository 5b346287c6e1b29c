---
- name: Check the member list
  ansible.builtin.assert:
    that:
      - database_router_members | length > 0
      - database_router_members | reject('match', '[A-Za-z0-9_.-]+\\Z') | list | length == 0
      - database_router_members.values() | map('string') | reject('match', '([0-9]{1,3}[.]){3}[0-9]{1,3}\\Z') | list | length == 0
    fail_msg: database_router_members must map at least one host name to an IPv4 address.
    quiet: true

- name: Check the time of silence
  ansible.builtin.assert:
    that: database_router_silence_seconds | int >= 2
    fail_msg: database_router_silence_seconds must be at least 2.
    quiet: true
