---
# Nothing tells what was taken off a list from what somebody else has granted, so the role names it and removes nothing.
- name: List the project's role assignments
  plumbline.cloud.resources:
    service: identity
    type: role_assignment
    parameters:
      scope_project_id: "{{ _tenant_project_id }}"
      include_names: true
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: _tenant_held_grants

- name: Find the automation user
  plumbline.cloud.identity_user_info:
    name: "{{ tenant_automation_user }}"
    domain: "{{ tenant_domain }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: _tenant_automation_users

- name: List its application credentials
  plumbline.cloud.resources:
    service: identity
    type: application_credential
    parameters:
      user: "{{ _tenant_automation_users.users[0].id }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  when: _tenant_automation_users.users | length > 0
  register: _tenant_held_credentials

- name: Warn of access that stays though no list has it
  ansible.builtin.debug:
    msg: >-
      WARNING: this access to project '{{ tenant_name }}' is in none of the role's lists, and still works: {{ _tenant_unlisted_access | trim }}
      To withdraw one, list it in tenant_role_assignments or tenant_credentials with `state: absent`.
  when: _tenant_unlisted_access | default('', true) | trim | length > 0  # A template that writes nothing gives null.
