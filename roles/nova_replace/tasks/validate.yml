---
- name: Refuse bad input
  ansible.builtin.fail:
    msg: "{{ _nova_replace_problem }}"
  run_once: true  # noqa: run-once[task]
  when: _nova_replace_problem is truthy
  vars:
    _nova_replace_needed: "{{ nova_ha_layout.present + _nova_replace_named | intersect(groups['nova_computes'] | default([])) }}"
    _nova_replace_left_out: "{{ _nova_replace_needed | difference(ansible_play_hosts + nova_ha_layout.absent) }}"
    _nova_replace_problem: >-
      {%- if not _nova_replace_named -%}
        Name the lost hosts, as in -e nova_replace_hosts=ctl3.
      {%- elif _nova_replace_left_out -%}
        --limit leaves out {{ _nova_replace_left_out | join(', ') }}, which this run needs. To remove a hypervisor, take it out of the inventory.
      {%- elif not nova_ha_layout.survivors and not nova_ha_layout.lost -%}
        No controller has a record of the others. Run plumbline.cloud.nova_controller_ha, or restore a backup.
      {%- endif -%}

- name: Say which of the named hosts are not lost
  ansible.builtin.debug:
    msg: >-
      {{ inventory_hostname }} answers and has its data, so it is only brought up to date. To replace it, reinstall it or shut it down.
  when:
    - inventory_hostname in _nova_replace_named
    - _nova_replace_is_survivor or (inventory_hostname not in nova_ha_controllers and ansible_facts.cluster_host.has_compute_id)
