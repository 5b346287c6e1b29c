---
- name: Install the authorities that Keystone's certificate is checked against
  ansible.builtin.include_role:
    name: plumbline.cloud.openstack_service
    tasks_from: host
  when: _openstack_service_host_ready is undefined

- name: Register the services from the first controller
  when: nova_ha_layout.registers
  run_once: true  # noqa: run-once[task]
  vars:
    _keystone_registration: "{{ nova_ha_layout | plumbline.cloud.nova_ha_registration(nova_ha_secrets) }}"
  block:
    - name: Find out whether this host can ask Keystone yet
      ansible.builtin.stat:
        path: /etc/systemd/system/{{ 'keystone-api' if 'keystone' in nova_ha_layout.ours else 'nova-api' }}.service
      when: ansible_check_mode
      register: _keystone_deployed

    - name: Report that the services would be registered
      ansible.builtin.debug:
        msg: Would register the services' users and endpoints.
      changed_when: true
      when: ansible_check_mode and not _keystone_deployed.stat.exists

    - name: Protect the other users of an existing Keystone
      when: not ansible_check_mode and 'keystone' not in nova_ha_layout.ours
      block:
        - name: Plan the registration
          plumbline.cloud.topology: &registration
            name: nova-ha
            cloud: "{{ _keystone_registration.cloud }}"
            resources: "{{ _keystone_registration.resources }}"
          check_mode: true
          changed_when: false
          register: _keystone_plan

        - name: Refuse to take over the users of another deployment
          ansible.builtin.assert:
            that: _keystone_taken | length == 0 or _keystone_new_endpoints | length == 0
            fail_msg: >-
              Keystone has the users {{ _keystone_taken | map(attribute='name') | join(', ') }} with other passwords, and
              not yet this region's endpoints. Give their present passwords in nova_ha_secrets, or get new users with
              nova_ha_existing.keystone.user_suffix.
            quiet: true
          vars:
            _keystone_taken: >-
              {{ _keystone_plan.changes | selectattr('action', 'eq', 'update') | selectattr('fields.new_password', 'defined') | list }}
            _keystone_new_endpoints: >-
              {{ _keystone_plan.changes | selectattr('action', 'eq', 'create') | selectattr('kind', 'eq', 'endpoint') | list }}

    - name: Register the services' users and endpoints
      plumbline.cloud.topology: *registration
      when: not ansible_check_mode or _keystone_deployed.stat.exists
      register: _keystone_registered
      changed_when: _keystone_registered is changed or _keystone_registered is failed
      # Check mode has not applied a new address, certificate or password.
      ignore_errors: "{{ ansible_check_mode }}"
