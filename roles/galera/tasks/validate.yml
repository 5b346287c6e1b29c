---
- name: Check the members
  plumbline.cloud.cluster_member_info:
    name: "{{ inventory_hostname }}"
    members: "{{ galera_members }}"
    variable: galera_members
    identity:
      unit: mariadb
      file: "{{ galera_config }}"
      lines: ["wsrep_cluster_name = {{ galera_cluster_name }}", "wsrep_node_address = {{ galera_members.get(inventory_hostname) }}"]

- name: Check the names, accounts and settings
  ansible.builtin.fail:
    msg: "{{ galera_problem }}"
  when: galera_problem is truthy
  vars:
    galera_names: "{{ galera_users | map(attribute='name') | list }}"
    galera_granted: "{{ galera_users | map(attribute='databases') | flatten }}"
    galera_problem: >-
      {%- if galera_cluster_name is not match('[A-Za-z0-9_-]{1,32}\Z') -%}
        galera_cluster_name takes 1 to 32 letters, digits, dashes and underscores.
      {%- elif galera_buffer_pool_size | string is not match('[0-9]+[KMGkmg]?\Z') -%}
        galera_buffer_pool_size must be a size such as 256M.
      {%- elif galera_suspect_seconds | int < 2 -%}
        galera_suspect_seconds must be at least 2.
      {%- elif (galera_databases + galera_names) | reject('match', '[A-Za-z0-9_-]{1,64}\Z') | list -%}
        The names in galera_databases and galera_users take 1 to 64 letters, digits, dashes and underscores.
      {%- elif galera_names | intersect(['root', 'mysql', 'galera_agent']) -%}
        galera_users cannot manage root, mysql or galera_agent, which log in through the local socket.
      {%- elif galera_names | unique(case_sensitive=true) | length < galera_names | length -%}
        galera_users names a user twice.
      {%- elif galera_users | rejectattr('password') | list -%}
        galera_users has no password for {{ galera_users | rejectattr('password') | map(attribute='name') | join(', ') }}.
      {%- elif galera_granted | difference(galera_databases) -%}
        galera_users grants {{ galera_granted | difference(galera_databases) | join(', ') }}, which galera_databases lacks.
      {%- elif galera_settings | reject('match', '[A-Za-z0-9_-]+\Z') | list
               or galera_settings.values() | map('string') | select('search', '[\r\n]') | list -%}
        galera_settings takes option names with values of one line.
      {%- endif -%}
