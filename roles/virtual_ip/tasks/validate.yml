---
- name: Check the members
  ansible.builtin.include_role:
    name: plumbline.cloud.cluster_members
  vars:
    cluster_members_addresses: "{{ virtual_ip_members }}"
    cluster_members_variable: virtual_ip_members
    cluster_members_odd: "{{ virtual_ip_manager == 'pacemaker' }}"
    cluster_members_identity:
      unit: corosync
      file: "{{ virtual_ip_managers.pacemaker.config }}"
      lines: ["        ring0_addr: {{ virtual_ip_own_address }}"]

- name: Check the addresses and services
  ansible.builtin.command:
    argv: [python3, -c, "{{ lookup('ansible.builtin.file', 'survey.py') }}"]
    stdin: "{{ virtual_ip_input | to_json }}"
  register: virtual_ip_survey
  changed_when: false
  failed_when: false
  check_mode: false
  no_log: true
  vars:
    virtual_ip_input:
      members: "{{ virtual_ip_members }}"
      addresses: "{{ virtual_ip_cidrs }}"
      services: "{{ virtual_ip_services }}"
      pem: "{{ [virtual_ip_tls_certificate, virtual_ip_tls_key] if virtual_ip_secured else [] }}"
      verify: "{{ virtual_ip_tls_verify | bool }}"
      authorities: "{{ virtual_ip_tls_ca }}"

- name: Refuse bad input
  ansible.builtin.fail:
    msg: "{{ virtual_ip_problem }}"
  when: virtual_ip_problem is truthy
  vars:
    virtual_ip_problem: >-
      {%- if virtual_ip_survey.rc != 0 -%}
        {{ virtual_ip_survey.stderr or virtual_ip_survey.msg }}
      {%- elif virtual_ip_manager not in virtual_ip_managers -%}
        virtual_ip_manager must be keepalived or pacemaker.
      {%- elif virtual_ip_manager == 'pacemaker' and virtual_ip_cluster_key | string | length < 20 -%}
        Pacemaker needs a virtual_ip_cluster_key of at least 20 characters.
      {%- elif virtual_ip_manager == 'pacemaker'
               and (virtual_ip_members.values() | map('regex_search', '[0-9]+[.][0-9]+$') | list + ['0.0']) | unique | length
                   <= virtual_ip_members | length -%}
        Corosync knows a member by the last two numbers of its address, so these must differ, and may not be 0.0.
      {%- elif virtual_ip_manager == 'pacemaker' and virtual_ip_token_ms | int < 126 -%}
        virtual_ip_token_ms must be at least 126, or Corosync does not start.
      {%- elif not 1 <= virtual_ip_router_id | int <= 255 -%}
        virtual_ip_router_id must be from 1 to 255.
      {%- elif not 0.01 <= virtual_ip_advert_seconds | float <= 40 -%}
        virtual_ip_advert_seconds must be from 0.01 to 40.
      {%- endif -%}
