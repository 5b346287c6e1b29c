---
- name: Work out the control plane's layout
  when: nova_ha_layout is undefined
  any_errors_fatal: true
  block:
    # Without ignore_errors, any_errors_fatal would end the run for an unreachable host.
    - name: Read the hosts' addresses
      plumbline.cloud.cluster_host_facts:
      ignore_unreachable: true
      ignore_errors: true
      register: _nova_ha_own

    # Every host needs their addresses.
    - name: Read those of the controllers that --limit leaves out
      plumbline.cloud.cluster_host_facts:
      delegate_to: "{{ item }}"
      delegate_facts: true
      loop: "{{ _nova_ha_left_out }}"
      run_once: true  # noqa: run-once[task]
      ignore_unreachable: true
      ignore_errors: true
      register: _nova_ha_others

    - name: Stop for a host that answered with an error
      ansible.builtin.fail:
        msg: "{{ _nova_ha_errors | map(attribute='msg') | join(' ') }}"
      when: _nova_ha_errors | length > 0
      vars:
        _nova_ha_errors: "{{ ([_nova_ha_own] + _nova_ha_others.results | default([])) | select('failed') | reject('unreachable') | list }}"

    - name: Check the settings
      ansible.builtin.set_fact:
        nova_ha_layout: >-
          {{ _nova_ha_settings | plumbline.cloud.nova_ha_layout(
               controllers=dict(nova_ha_controllers | zip(nova_ha_controllers | map('extract', _nova_ha_facts))),
               computes=dict(_nova_ha_computes | zip(_nova_ha_computes | map('extract', _nova_ha_facts)))) }}
      run_once: true  # noqa: run-once[task]
      vars:
        # From this run's answers, as a cache of facts would make a dead host look alive.
        _nova_ha_answers: "{{ ansible_play_hosts | map('extract', hostvars, '_nova_ha_own') | list + _nova_ha_others.results | default([]) }}"
        _nova_ha_facts: >-
          {{ dict((ansible_play_hosts + _nova_ha_left_out)
                  | zip(_nova_ha_answers | map(attribute='ansible_facts', default={}) | map(attribute='cluster_host', default={}))) }}

- name: Leave out any controller that cannot be reached
  ansible.builtin.meta: end_host
  when: inventory_hostname in nova_ha_layout.absent
