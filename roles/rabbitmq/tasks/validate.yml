---
- name: Check the members
  plumbline.cloud.cluster_member_info:
    name: "{{ inventory_hostname }}"
    members: "{{ rabbitmq_members }}"
    variable: rabbitmq_members
    identity:
      unit: rabbitmq-server
      file: /etc/rabbitmq/rabbitmq-env.conf
      lines: ["NODENAME=rabbit@{{ rabbitmq_members.get(inventory_hostname) }}"]

- name: Check the secrets, accounts and settings
  ansible.builtin.fail:
    msg: "{{ rabbitmq_problem }}"
  when: rabbitmq_problem is truthy
  vars:
    rabbitmq_names: "{{ rabbitmq_users | map(attribute='name') | list }}"
    rabbitmq_problem: >-
      {%- if rabbitmq_erlang_cookie | default('') | string is not match('[A-Za-z0-9_+/=.-]{20,255}\Z') -%}
        rabbitmq_erlang_cookie takes 20 to 255 letters, digits and characters out of _+/=.-
      {%- elif 'guest' in rabbitmq_names or '' in rabbitmq_names -%}
        rabbitmq_users needs names that are neither empty nor guest.
      {%- elif rabbitmq_names | unique(case_sensitive=true) | length < rabbitmq_names | length -%}
        rabbitmq_users names a user twice.
      {%- elif rabbitmq_users | rejectattr('password') | list -%}
        rabbitmq_users has no password for {{ rabbitmq_users | rejectattr('password') | map(attribute='name') | join(', ') }}.
      {%- elif rabbitmq_settings | reject('match', '[A-Za-z0-9_.-]+\Z') | list
               or rabbitmq_settings.values() | map('string') | select('search', '[\r\n]') | list -%}
        rabbitmq_settings takes keys with values of one line.
      {%- endif -%}
