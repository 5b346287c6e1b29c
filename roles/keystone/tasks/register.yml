---
- name: Prepare the host, which must trust Keystone's certificate
  ansible.builtin.include_role:
    name: plumbline.cloud.nova_host
  when: _nova_host_ready is undefined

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

    - name: Protect the other users of an existing Keystone
      when:
        - "'keystone' not in nova_ha_layout.ours"
        - not ansible_check_mode or _keystone_deployed.stat.exists
      block:
        - name: Plan the registration
          plumbline.cloud.topology: &registration
            name: nova-ha
            cloud: "{{ _keystone_registration.cloud }}"
            resources: "{{ _keystone_registration.resources }}"
          check_mode: true
          changed_when: false
          register: _keystone_plan
          ignore_errors: "{{ ansible_check_mode }}"

        - name: Refuse to take over the user or the endpoints of another deployment
          ansible.builtin.assert:
            that:
              - not (_keystone_user.action == 'update' and _keystone_user.fields.new_password is defined and _keystone_endpoints | length > 0)
              - not (_keystone_user.action == 'create' and 'update' in _keystone_endpoints)
            fail_msg: >-
              This would change both the login and the endpoints of {{ item }} in Keystone, so they may be another cloud's.
              If so, choose a nova_ha_existing.keystone.user_suffix and a nova_ha_region of your own. Only if they are this
              cloud's, give the present suffix and password, and change them in a later run.
            quiet: true
          loop: "{{ nova_ha_layout.ours }}"
          vars:
            # The name of a user or an endpoint starts with that of its service.
            _keystone_changes: "{{ _keystone_plan.changes | default([]) | selectattr('name', 'match', item) | list }}"
            _keystone_user: "{{ _keystone_changes | selectattr('kind', 'eq', 'identity_user') | first | default({'action': none}) }}"
            _keystone_endpoints: "{{ _keystone_changes | selectattr('kind', 'eq', 'endpoint') | map(attribute='action') | list }}"

    - name: Register the services' users and endpoints
      plumbline.cloud.topology: *registration
      when: not ansible_check_mode or _keystone_deployed.stat.exists
      register: _keystone_registered
      changed_when: _keystone_registered is changed or _keystone_registered is failed
      # Check mode has not applied a new address, certificate or password.
      ignore_errors: "{{ ansible_check_mode }}"
