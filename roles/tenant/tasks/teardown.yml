---
- name: List all that the project still holds
  plumbline.cloud.project_contents:
    name: "{{ tenant_found.projects[0].id }}"
    borrow_role: true
    skip_regions: "{{ tenant_skip_regions }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: tenant_held

- name: Refuse to leave orphans
  ansible.builtin.fail:
    msg:
      - Nothing was deleted. The project still holds these resources.
      - "{{ tenant_foreign_contents }}"
  when: tenant_foreign_contents | length > 0

- name: See what deleting the network and the project would do
  plumbline.cloud.topology:
    name: "{{ tenant_name }}"
    resources: "{{ tenant_teardown }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  check_mode: true
  changed_when: false
  register: tenant_plan

- name: Refuse to stop halfway
  ansible.builtin.fail:
    msg: "{{ ['Nothing was deleted.'] + tenant_plan.blockers }}"
  when: tenant_plan.blockers | default([]) | length > 0

- name: See what deleting each group would take along
  plumbline.cloud.identity_group:
    name: "{{ tenant_group.name }}"
    domain: "{{ tenant_domain }}"
    state: absent
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  loop: "{{ tenant_groups }}"
  loop_control:
    loop_var: tenant_group
    label: "{{ tenant_group.name }}"
  check_mode: true
  changed_when: false
  register: tenant_group_plans

- name: Delete the groups that have no role elsewhere
  plumbline.cloud.identity_group:
    name: "{{ tenant_change.id }}"
    state: absent
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  loop: "{{ tenant_group_plans.results | default([]) | map(attribute='changes') | flatten }}"
  loop_control:
    loop_var: tenant_change
    label: "{{ tenant_change.name }}"
  when: >-
    tenant_change.losses | default([]) | selectattr('kind', 'equalto', 'role_assignment') | map(attribute='id')
    | difference(tenant_lost_with_project) | length == 0
  register: tenant_group_results

# Without credentials the role has made no such user, so one of that name is somebody else's.
- name: Delete the automation user
  when: tenant_credentials | length > 0
  block:
    - name: See what deleting the automation user would take along
      plumbline.cloud.identity_user:
        name: "{{ tenant_automation_user }}"
        domain: "{{ tenant_domain }}"
        state: absent
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      check_mode: true
      changed_when: false
      register: tenant_user_plan

    - name: Delete the automation user unless it has a role, a group or a credential elsewhere
      plumbline.cloud.identity_user:
        name: "{{ tenant_automation_user }}"
        domain: "{{ tenant_domain }}"
        state: absent
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      when: tenant_lost_with_user | difference(tenant_lost_with_project + tenant_lost_with_groups) | length == 0

- name: Delete the network and the project
  plumbline.cloud.topology:
    name: "{{ tenant_name }}"
    resources: "{{ tenant_teardown }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
