---
- name: Install and check, once a run
  when: _openstack_service_installation not in _openstack_service_checked | default({})
  block:
    - name: Set the package origin
      plumbline.cloud.host_files:
        files:
          - path: /etc/apt/sources.list.d/plumbline-openstack.sources
            state: "{{ 'absent' if nova_ha_package_origin == 'distro' else 'file' }}"
            content: "{{ '' if nova_ha_package_origin == 'distro' else lookup('ansible.builtin.template', 'origin.sources.j2') }}"
      when: _openstack_service_checked is undefined

    - name: Install the packages of {{ openstack_service_name }}
      plumbline.cloud.debian_packages:
        names: "{{ openstack_service_packages + ['python3-' ~ openstack_service_name] }}"

    - name: List the options of the installed {{ openstack_service_name }}
      plumbline.cloud.oslo_options_info:
        sample: "{{ openstack_service_sample }}"
        overrides: "{{ openstack_service_overrides | plumbline.cloud.oslo_overrides | to_json }}"
      when: openstack_service_sample | length > 0 and openstack_service_overrides is truthy
      register: _openstack_service_known

    # Apart from the task below, whose no_log would hide the reason for a refusal.
    - name: Check the overrides for {{ openstack_service_name }}
      ansible.builtin.assert:
        that: openstack_service_overrides | plumbline.cloud.oslo_overrides(_openstack_service_known.options | default(none)) is mapping
        quiet: true
      when: openstack_service_overrides is truthy

    - name: Keep the checked overrides
      ansible.builtin.set_fact:
        _openstack_service_checked: >-
          {{ _openstack_service_checked | default({}) | combine({_openstack_service_installation:
             openstack_service_overrides | plumbline.cloud.oslo_overrides(_openstack_service_known.options | default(none))}) }}
      no_log: true
