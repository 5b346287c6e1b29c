---
# A later task would fail only once the project exists. In check mode it would even pass, as it must assume that an earlier
# task creates whatever is missing.
- name: Check that each credential can be created, and its secret kept
  ansible.builtin.assert:
    that:
      - _tenant_live_credentials | length == 0 or tenant_automation_password | default('', true) | string | length > 0
      - _tenant_live_credentials | rejectattr('secret', 'defined') | rejectattr('secret_file', 'defined') | list | length == 0
    fail_msg: tenant_credentials needs tenant_automation_password, and each of them a secret or a secret_file.
    quiet: true

- name: List the roles
  plumbline.cloud.identity_role_info:
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: _tenant_roles

- name: Check that the roles exist
  ansible.builtin.assert:
    that: _tenant_unknown_roles | length == 0
    fail_msg: >-
      Nothing was changed. tenant_role_assignments or tenant_automation_roles names a role that does not exist:
      {{ _tenant_unknown_roles | join(', ') }}. The roles are: {{ _tenant_roles.roles | map(attribute='name') | sort | join(', ') }}.
    quiet: true

- name: Check the quotas
  plumbline.cloud.topology:
    name: "{{ tenant_name }}"
    resources:
      - quota: "{{ tenant_quotas | combine({'name': _tenant_placeholder}) }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  when: tenant_quotas | length > 0
  check_mode: true
  diff: false
  changed_when: false

- name: Check the network
  when: tenant_network | bool
  block:
    - name: Find the external network
      plumbline.cloud.networks_info:
        name: "{{ tenant_external_network }}"
        filters:
          is_router_external: true
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      register: _tenant_external

    - name: Check that one external network has that name
      ansible.builtin.assert:
        that: _tenant_external.networks | length == 1
        fail_msg: >-
          Nothing was changed. tenant_external_network:
          {{ "several external networks match '%s'. Give the id of one." | format(tenant_external_network)
             if _tenant_external.networks else "there is no external network '%s'." | format(tenant_external_network) }}
        quiet: true

    - name: Check the options of the subnet
      plumbline.cloud.subnet:
        name: "{{ tenant_name }}"
        project: "{{ _tenant_placeholder }}"
        network: "{{ _tenant_placeholder }}"
        cidr: "{{ tenant_cidr }}"
        dns_nameservers: "{{ tenant_dns_nameservers | default(omit) }}"
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      check_mode: true
      diff: false
      changed_when: false
      register: _tenant_new_subnet

    - name: Find the subnet
      plumbline.cloud.subnets_info:
        name: "{{ tenant_name }}"
        filters:
          project_id: "{{ _tenant_project_id }}"
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      when: _tenant_exists
      register: _tenant_subnets

    - name: Check that the subnet keeps its range
      ansible.builtin.assert:
        that: _tenant_cidrs | length == 0 or _tenant_new_subnet.subnet.cidr in _tenant_cidrs
        fail_msg: >-
          Nothing was changed. tenant_cidr is {{ tenant_cidr }}, but the subnet has {{ _tenant_cidrs | join(', ') }}, and the role
          never replaces it. Set tenant_cidr to that, or first take the subnet off its router and delete it.
        quiet: true
      vars:
        _tenant_cidrs: "{{ _tenant_subnets.subnets | default([]) | map(attribute='cidr') | list }}"
