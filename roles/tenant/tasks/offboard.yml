---
- name: Find the project
  plumbline.cloud.project_info:
    name: "{{ tenant_name }}"
    domain: "{{ tenant_domain }}"
    filters:
      name: "{{ tenant_name }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: tenant_found

# The project goes last. So without it there is nothing left to do, and nothing shows that a namesake is the tenant's.
- name: Delete the tenant
  ansible.builtin.include_tasks: teardown.yml
  when: tenant_found.projects | length > 0
