---
- name: Install and check, once a run
  when: _openstack_service_installation not in _openstack_service_checked | default({})
  block:
    # Apart from the tasks below, whose no_log would hide the reason for a refusal.
    - name: Check the form of the overrides
      ansible.builtin.assert:
        that: openstack_service_overrides | plumbline.cloud.oslo_overrides is mapping
        quiet: true
      when: openstack_service_overrides is truthy

    - name: Add the package origin
      ansible.builtin.template:
        src: origin.sources.j2
        dest: /etc/apt/sources.list.d/plumbline-openstack.sources
        mode: "0644"
      when: nova_ha_package_origin != 'distro'

    - name: Remove a former package origin
      ansible.builtin.file:
        path: /etc/apt/sources.list.d/plumbline-openstack.sources
        state: absent
      when: nova_ha_package_origin == 'distro' and _openstack_service_checked is undefined

    - name: Install the packages of {{ openstack_service_name }}
      ansible.builtin.include_role:
        name: plumbline.cloud.debian_packages
      vars:
        debian_packages_names: "{{ openstack_service_packages + ['python3-' ~ openstack_service_name] }}"

    - name: List the options of the installed {{ openstack_service_name }}
      ansible.builtin.command:
        argv: [/usr/bin/python3, -c, "{{ lookup('ansible.builtin.file', 'list_options.py') }}", "{{ openstack_service_sample }}"]
        stdin: "{{ openstack_service_overrides | plumbline.cloud.oslo_overrides | to_json }}"
        expand_argument_vars: false
      when: openstack_service_sample | length > 0 and openstack_service_overrides is truthy
      failed_when: false
      no_log: true
      register: _openstack_service_options
      changed_when: false
      check_mode: false

    - name: Report a failure to list the options
      ansible.builtin.fail:
        msg: "{{ _openstack_service_options.stderr or _openstack_service_options.msg }}"
      when: _openstack_service_options.rc | default(0) != 0

    - name: Check the overrides for {{ openstack_service_name }}
      ansible.builtin.debug:
        msg: >-
          {{ 'Not checked against the options, as the service is not installed yet' if _openstack_service_known == [] else 'Checked' }}:
          {{ openstack_service_overrides | plumbline.cloud.oslo_overrides(_openstack_service_known) | join(', ') }}
      when: openstack_service_overrides is truthy

    - name: Keep the checked overrides
      ansible.builtin.set_fact:
        _openstack_service_checked: >-
          {{ _openstack_service_checked | default({}) | combine({_openstack_service_installation:
             openstack_service_overrides | plumbline.cloud.oslo_overrides(_openstack_service_known)}) }}
      no_log: true
