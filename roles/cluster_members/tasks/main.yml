---
- name: Check the member list
  ansible.builtin.fail:
    msg: "{{ cluster_members_variable }} {{ cluster_members_problem }}."
  when: cluster_members_problem is truthy
  vars:
    cluster_members_values: "{{ cluster_members_addresses.values() | map('string') | list }}"
    cluster_members_problem: >-
      {%- if inventory_hostname not in cluster_members_addresses -%}
        lacks this host, {{ inventory_hostname }}
      {%- elif cluster_members_odd and cluster_members_values | length is even -%}
        has {{ cluster_members_values | length }} members, but needs an odd number, as half of a cluster is no majority
      {%- elif cluster_members_addresses | reject('match', '[A-Za-z0-9_.-]+\Z') | list -%}
        needs names made of letters, digits, dots, dashes and underscores
      {%- elif cluster_members_values | reject('match', cluster_members_ipv4) | list -%}
        needs IPv4 addresses, not {{ cluster_members_values | reject('match', cluster_members_ipv4) | join(', ') }}
      {%- elif cluster_members_values | unique | length < cluster_members_values | length -%}
        gives two members the same address
      {%- endif -%}

- name: Find the interface of this member's address
  ansible.builtin.command:
    argv: [ip, -brief, -4, address, show, to, "{{ cluster_members_addresses[inventory_hostname] }}/32"]
  register: cluster_members_link
  changed_when: false
  check_mode: false

- name: Refuse an address that this host does not have
  ansible.builtin.fail:
    msg: >-
      {{ cluster_members_variable }} gives {{ inventory_hostname }} the address
      {{ cluster_members_addresses[inventory_hostname] }}, which none of its interfaces has.
  when: cluster_members_link.stdout | length == 0

- name: Compare a running member's address and name
  when: cluster_members_identity is truthy
  block:
    - name: Read the settings of a running member
      ansible.builtin.shell:  # noqa: command-instead-of-module
        cmd: >-
          if systemctl --quiet is-active {{ cluster_members_identity.unit | quote }}
          && grep -qsF 'Managed by the role plumbline.cloud.' {{ cluster_members_identity.file | quote }}; then
          for line in {{ cluster_members_identity.lines | map('quote') | join(' ') }}; do
          grep -qxF -- "$line" {{ cluster_members_identity.file | quote }} || echo "$line"; done; fi
      register: cluster_members_moved
      changed_when: false
      check_mode: false

    - name: Refuse to move or rename a running member
      ansible.builtin.fail:
        msg: >-
          {{ inventory_hostname }} would get `{{ cluster_members_moved.stdout_lines | map('trim') | join('` and `') }}`, which
          cuts it off from its running cluster. Undo that, or stop {{ cluster_members_identity.unit }} on every member first.
          If {{ cluster_members_identity.file }} was edited by hand, put that line back.
      when: cluster_members_moved.stdout | length > 0
