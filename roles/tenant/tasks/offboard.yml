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

- name: Learn who the admin is
  plumbline.cloud.auth:
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: tenant_login
  no_log: true

- name: Delete the tenant
  vars:
    tenant_teardown: "{{ lookup('ansible.builtin.template', 'teardown.yml.j2') | from_yaml or [] }}"
    tenant_reminder: offboarding-{{ tenant_name }}-by-{{ tenant_login.user_id }}
  block:
    # Swift and Barbican show a project only to a login to it. So the plan is whole before anything is deleted.
    - name: See whether the admin lacks a role on the project
      plumbline.cloud.role_assignment:
        user: "{{ tenant_login.user_id }}"
        role: admin
        project: "{{ tenant_found.projects[0].id }}"
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      when: tenant_found.projects | length > 0 and not ansible_check_mode
      check_mode: true
      changed_when: false
      register: tenant_visit

    # After a kill, this role that nobody has tells the next run that the admin's own was only lent.
    - name: Leave a reminder to take the role back
      plumbline.cloud.identity_role:
        name: "{{ tenant_reminder }}"
        domain_id: "{{ tenant_domain }}"
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      when: tenant_visit.changes | default([]) | length > 0
      changed_when: false

    - name: Lend the admin a role on the project
      plumbline.cloud.role_assignment:
        user: "{{ tenant_login.user_id }}"
        role: admin
        project: "{{ tenant_found.projects[0].id }}"
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      when: tenant_visit.changes | default([]) | length > 0
      changed_when: false

    # The failure of a run names only the first few blockers.
    - name: List all that the project still holds
      plumbline.cloud.topology:
        name: "{{ tenant_name }}"
        resources: "{{ tenant_teardown }}"
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      when: not ansible_check_mode
      check_mode: true
      changed_when: false
      register: tenant_plan

    - name: Refuse to leave orphans
      ansible.builtin.fail:
        msg: "{{ ['Nothing was deleted.'] + tenant_plan.blockers }}"
      when: tenant_plan.blockers | default([]) | length > 0

    - name: Delete the network, the project, the groups and the automation user
      plumbline.cloud.topology:
        name: "{{ tenant_name }}"
        resources: "{{ tenant_teardown }}"
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
  always:
    - name: Look for the reminder
      plumbline.cloud.identity_role:
        name: "{{ tenant_reminder }}"
        domain_id: "{{ tenant_domain }}"
        state: absent
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      when: not ansible_check_mode
      check_mode: true
      changed_when: false
      register: tenant_loan

    - name: Take the lent role back
      plumbline.cloud.role_assignment:
        user: "{{ tenant_login.user_id }}"
        role: admin
        project: "{{ tenant_found.projects[0].id }}"
        state: absent
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      when: tenant_loan.changes | default([]) | length > 0 and tenant_found.projects | length > 0
      changed_when: false

    - name: Delete the reminder
      plumbline.cloud.identity_role:
        name: "{{ tenant_reminder }}"
        domain_id: "{{ tenant_domain }}"
        state: absent
        cloud: "{{ tenant_cloud | default(omit) }}"
        timeout: "{{ tenant_timeout }}"
      when: tenant_loan.changes | default([]) | length > 0
      changed_when: false
