---
- name: Check the variables
  plumbline.cloud.playbook_variables:
    prefixes: [tenant_]

- name: Find the domain
  plumbline.cloud.identity_domain_info:
    name: "{{ tenant_domain }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: _tenant_domains

- name: Find the project
  plumbline.cloud.project_info:
    name: "{{ tenant_name }}"
    domain: "{{ tenant_domain }}"
    filters:
      name: "{{ tenant_name }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  when: _tenant_domains.domains | length > 0
  register: _tenant_found

- name: Onboard the tenant
  ansible.builtin.include_tasks: onboard.yml
  when: tenant_state == 'present'

# The project goes last. So without it there is nothing left to do, and nothing shows that a namesake is the tenant's.
- name: Offboard the tenant
  ansible.builtin.include_tasks: "{{ 'offboard.yml' if _tenant_exists else 'not_found.yml' }}"
  when: tenant_state == 'absent'
