---
# Its ovn-controller would take new clusters for stale members of the former, and never get another change.
# After a restore, its nova-compute would also act on records that nobody has compared with its guests.
- name: Leave out no hypervisor that is up
  run_once: true  # noqa: run-once[task]
  block:
    - name: Look for the hypervisors that --limit leaves out
      plumbline.cloud.cluster_host_facts:
      delegate_to: "{{ item }}"
      delegate_facts: true
      loop: "{{ groups['nova_computes'] | default([]) | reject('in', ansible_play_hosts_all) | list }}"
      ignore_unreachable: true
      ignore_errors: true
      register: _nova_ha_left_out

    - name: Refuse to leave out one that answers
      ansible.builtin.fail:
        msg: --limit leaves out {{ _nova_ha_answering | join(', ') }}, which must join databases that start anew. Leave out only hosts that are down.
      when: _nova_ha_answering | length > 0
      vars:
        _nova_ha_answering: "{{ _nova_ha_left_out.results | default([]) | reject('unreachable') | map(attribute='item') | list }}"
