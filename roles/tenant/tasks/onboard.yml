---
- name: Refuse bad input before the first write
  ansible.builtin.import_tasks: validate.yml

# These are tasks and no topology. A topology records what it made on the admin's own project, which has room for the
# records of only a few tenants.
- name: Ensure the domain
  plumbline.cloud.identity_domain:
    name: "{{ tenant_domain }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: tenant_domain_result

- name: Ensure the project
  plumbline.cloud.project:
    name: "{{ tenant_name }}"
    domain: "{{ tenant_domain_result.id }}"
    description: "{{ tenant_description | default(omit) }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: tenant_project_result

- name: Ensure the automation user
  plumbline.cloud.identity_user:
    name: "{{ tenant_automation_user }}"
    domain: "{{ tenant_domain_result.id }}"
    password: "{{ tenant_automation_password }}"
    update_password: always
    ignore_lockout_failure_attempts: true
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  when: _tenant_live_credentials | length > 0

- name: Ensure the groups
  plumbline.cloud.identity_group:
    name: "{{ _tenant_group.name }}"
    domain: "{{ tenant_domain_result.id }}"
    description: "{{ _tenant_group.description | default(omit) }}"
    members: "{{ _tenant_group.members | default(omit) }}"
    state: "{{ _tenant_group.state | default('present') }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  loop: "{{ tenant_groups }}"
  loop_control:
    loop_var: _tenant_group
    label: "{{ _tenant_group.name }}"

- name: Ensure the role assignments
  plumbline.cloud.role_assignment:
    group: "{{ _tenant_grant.group | default(omit) }}"
    user: "{{ _tenant_grant.user | default(omit) }}"
    group_domain: "{{ _tenant_grant.domain | default(tenant_domain) if 'group' in _tenant_grant else omit }}"
    user_domain: "{{ _tenant_grant.domain | default(tenant_domain) if 'user' in _tenant_grant else omit }}"
    role: "{{ _tenant_grant.role }}"
    project: "{{ tenant_project_result.id }}"
    state: "{{ _tenant_grant.state | default('present') }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  loop: "{{ tenant_role_assignments }}"
  loop_control:
    loop_var: _tenant_grant
  register: _tenant_grant_results

- name: Ensure the roles of the automation user
  plumbline.cloud.role_assignment:
    user: "{{ tenant_automation_user }}"
    user_domain: "{{ tenant_domain }}"
    role: "{{ _tenant_role }}"
    project: "{{ tenant_project_result.id }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  loop: "{{ tenant_automation_roles if _tenant_live_credentials else [] }}"
  loop_control:
    loop_var: _tenant_role
  register: _tenant_role_results

# An entry can take its options from a mapping, which Ansible warns of in a task.
- name: Ensure the quotas
  plumbline.cloud.topology:
    name: "{{ tenant_name }}"
    resources:
      - quota: "{{ tenant_quotas | combine({'name': tenant_project_result.id}) }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  when: tenant_quotas | length > 0

- name: Ensure the network
  ansible.builtin.import_tasks: network.yml
  when: tenant_network | bool

# The loop is over positions, as Ansible would print an item with its secret.
- name: Ensure the application credentials
  plumbline.cloud.application_credential:
    name: "{{ _tenant_credential.name }}"
    user: "{{ tenant_automation_user }}"
    user_domain: "{{ tenant_domain }}"
    user_password: "{{ tenant_automation_password | default(omit) }}"
    project: "{{ tenant_project_result.id }}"
    secret: "{{ _tenant_credential.secret | default(omit) }}"
    secret_file: "{{ _tenant_credential.secret_file | default(omit) }}"
    description: "{{ _tenant_credential.description | default(omit) }}"
    roles: "{{ _tenant_credential.roles | default(omit) }}"
    access_rules: "{{ _tenant_credential.access_rules | default(omit) }}"
    expires_at: "{{ _tenant_credential.expires_at | default(omit) }}"
    state: "{{ _tenant_credential.state | default('present') }}"
    allow_replace: "{{ tenant_allow_replace }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  vars:
    _tenant_credential: "{{ tenant_credentials[_tenant_position] }}"
  loop: "{{ range(tenant_credentials | length) | list }}"
  loop_control:
    loop_var: _tenant_position
    label: "{{ _tenant_credential.name }}"
  register: tenant_credentials_result

- name: Look for access that no list has
  ansible.builtin.import_tasks: unlisted.yml
  when: _tenant_exists
