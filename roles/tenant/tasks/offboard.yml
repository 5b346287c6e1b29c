---
- name: List all that the project still holds
  plumbline.cloud.project_contents:
    name: "{{ _tenant_project_id }}"
    borrow_role: true
    skip_regions: "{{ tenant_skip_regions }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: _tenant_held

- name: Refuse to leave orphans
  ansible.builtin.fail:
    msg: |-
      Nothing was deleted. The project still holds these resources:
      {% for one in _tenant_foreign_contents %}
      {{ one.kind }} '{{ one.name }}' ({{ one.id }}){{ ' in region ' ~ one.region if one.region else '' }}
      {% endfor %}
      Delete them, and run the role again.
  when: _tenant_foreign_contents | length > 0

- name: See what deleting the network and the project would do
  plumbline.cloud.topology:
    name: "{{ tenant_name }}"
    resources: "{{ _tenant_teardown }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  check_mode: true
  changed_when: false
  register: _tenant_plan

- name: Refuse to stop halfway
  ansible.builtin.fail:
    msg: "Nothing was deleted. {{ _tenant_plan.blockers | join(' ') }}"
  when: _tenant_plan.blockers | default([]) | length > 0

- name: See what deleting each group would take along
  plumbline.cloud.identity_group:
    name: "{{ _tenant_group.name }}"
    domain: "{{ tenant_domain }}"
    state: absent
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  loop: "{{ tenant_groups }}"
  loop_control:
    loop_var: _tenant_group
    label: "{{ _tenant_group.name }}"
  check_mode: true
  changed_when: false
  register: _tenant_group_plans

- name: Delete the groups that have no role elsewhere
  plumbline.cloud.identity_group:
    name: "{{ _tenant_change.id }}"
    state: absent
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  loop: "{{ _tenant_group_plans.results | default([]) | map(attribute='changes') | flatten }}"
  loop_control:
    loop_var: _tenant_change
    label: "{{ _tenant_change.name }}"
  when: >-
    _tenant_change.losses | default([]) | selectattr('kind', 'equalto', 'role_assignment') | map(attribute='id')
    | difference(_tenant_lost_with_project) | length == 0
  register: _tenant_group_results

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
      register: _tenant_user_plan

    - name: Delete the automation user unless it has a role, a group or a credential elsewhere
      plumbline.cloud.identity_user:
        name: "{{ tenant_automation_user }}"
        domain: "{{ tenant_domain }}"
        state: absent
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      when: _tenant_lost_with_user | difference(_tenant_lost_with_project + _tenant_lost_with_groups) | length == 0

- name: Delete the network and the project
  plumbline.cloud.topology:
    name: "{{ tenant_name }}"
    resources: "{{ _tenant_teardown }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
