---
- name: Check the members and the addresses
  plumbline.cloud.cluster_member_info:
    name: "{{ inventory_hostname }}"
    members: "{{ virtual_ip_members }}"
    variable: virtual_ip_members
    odd: "{{ virtual_ip_manager == 'pacemaker' }}"
    identity:
      unit: corosync
      file: "{{ virtual_ip_managers.pacemaker.config }}"
      lines: ["        ring0_addr: {{ virtual_ip_members.get(inventory_hostname) }}"]
    virtual_ips: "{{ virtual_ip_cidrs }}"
  register: virtual_ip_member

- name: Check the certificate
  plumbline.cloud.tls_certificate_info:
    certificate: "{{ virtual_ip_tls_certificate }}"
    key: "{{ virtual_ip_tls_key }}"
    names: "{{ virtual_ip_tls_names }}"
    verify: "{{ virtual_ip_tls_verify }}"
    authorities: "{{ virtual_ip_tls_ca }}"
  when: virtual_ip_secured | length > 0

- name: Check the services
  ansible.builtin.assert:
    that: virtual_ip_balanced | length == virtual_ip_services | length
    quiet: true

- name: Refuse bad input
  ansible.builtin.fail:
    msg: "{{ virtual_ip_problem }}"
  when: virtual_ip_problem is truthy
  vars:
    virtual_ip_problem: >-
      {%- if virtual_ip_backend_tls_name is not match('[A-Za-z0-9.-]*\Z') -%}
        virtual_ip_backend_tls_name must be a host name.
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
