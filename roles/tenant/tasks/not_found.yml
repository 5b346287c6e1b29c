---
- name: Look for the project in other domains
  plumbline.cloud.project_info:
    name: "{{ tenant_name }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: _tenant_namesakes

- name: Find the names of those domains
  plumbline.cloud.identity_domain_info:
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  when: _tenant_namesakes.projects | length > 0
  register: _tenant_all_domains

# This is no failure, as a rerun after a finished offboarding ends here too.
- name: Say that there is nothing to offboard
  ansible.builtin.debug:
    msg: >-
      Nothing was found, so nothing was deleted:
      {{ "domain '%s' has no project '%s'." | format(tenant_domain, tenant_name) if _tenant_domains.domains
         else "there is no domain '%s'." | format(tenant_domain) }}
      Either the tenant is already gone, or tenant_name or tenant_domain is wrong.
      {{- ' A project of that name is in: %s.' | format(_tenant_elsewhere | join(', ')) if _tenant_elsewhere else '' }}
  vars:
    _tenant_elsewhere: >-
      {{ _tenant_all_domains.domains | default([])
         | selectattr('id', 'in', _tenant_namesakes.projects | map(attribute='domain_id') | list)
         | map(attribute='name') | list }}
