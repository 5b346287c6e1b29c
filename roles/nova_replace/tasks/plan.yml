---
- name: Read the survivors' health
  plumbline.cloud.nova_health_info:
  when: _nova_replace_is_survivor
  register: _nova_replace_found

- name: Refuse a host that is alive, and a loss without nova_replace_force
  ansible.builtin.set_fact:
    _nova_replace_plan: "{{ nova_ha_layout | plumbline.cloud.nova_ha_replacement(_nova_replace_healths, nova_replace_force | bool) }}"
  run_once: true  # noqa: run-once[task]
  vars:
    _nova_replace_healths: >-
      {{ dict(nova_ha_layout.survivors | zip(nova_ha_layout.survivors | map('extract', hostvars, ['_nova_replace_found', 'health']))) }}

- name: Refuse to go on if no name can be checked
  ansible.builtin.fail:
    msg: >-
      No controller is called {{ _nova_replace_unlisted | join(', ') }}, and a hypervisor can be forgotten only while the APIs work.
      Name the lost controller, or run plumbline.cloud.nova_controller_ha first.
  run_once: true  # noqa: run-once[task]
  when: not _nova_replace_plan.serves and _nova_replace_unlisted == _nova_replace_named

# Its ovn-controller would take the new clusters for stale members of the former, and never get another change.
- name: Leave out no hypervisor that is up, if OVN starts anew
  when: _nova_replace_plan.ovn_founder is truthy
  run_once: true  # noqa: run-once[task]
  block:
    - name: Look for the hypervisors that --limit leaves out
      plumbline.cloud.cluster_host_facts:
      delegate_to: "{{ item }}"
      delegate_facts: true
      loop: "{{ groups['nova_computes'] | default([]) | reject('in', ansible_play_hosts_all) | list }}"
      ignore_unreachable: true
      ignore_errors: true
      register: _nova_replace_others

    - name: Refuse to leave out one that answers
      ansible.builtin.fail:
        msg: --limit leaves out {{ _nova_replace_answering | join(', ') }}, which must accept OVN's new clusters. Leave out only hosts that are down.
      when: _nova_replace_answering | length > 0
      vars:
        _nova_replace_answering: "{{ _nova_replace_others.results | default([]) | reject('unreachable') | map(attribute='item') | list }}"

- name: Name what may be lost
  ansible.builtin.debug:
    msg: "{{ _nova_replace_plan.losses }}"
  run_once: true  # noqa: run-once[task]
  when: _nova_replace_plan.losses | length > 0
