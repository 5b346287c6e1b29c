---
- name: See whether an earlier run was interrupted here
  ansible.builtin.stat:
    path: "{{ _nova_maintain_mark }}"
  register: _nova_maintain_marked

- name: List the updates
  plumbline.cloud.debian_updates:
    keep_release: "{{ _nova_maintain_releases }}"
  check_mode: true
  diff: false
  changed_when: false
  register: _nova_maintain_pending

- name: Refuse what would be an outage
  when: _nova_maintain_has_work
  block:
    - name: Refuse to stop a controller that the cloud cannot spare
      ansible.builtin.fail:
        msg: "{{ _nova_maintain_problem }} Leave the controllers out with --limit to maintain only the hypervisors."
      when: _nova_maintain_is_controller and _nova_maintain_problem is truthy
      vars:
        _nova_maintain_needs_majority: "{{ nova_ha_layout.ours | intersect(['database', 'queue', 'glance']) or nova_ha_layout.network_backend == 'ovn' }}"
        _nova_maintain_problem: >-
          {%- if nova_ha_layout.absent -%}
            {{ nova_ha_layout.absent | join(', ') }} could not be reached. Bring it back or replace it before another controller stops.
          {%- elif nova_ha_controllers | length < (3 if _nova_maintain_needs_majority else 2) -%}
            There are too few controllers for the cloud to go on without one.
          {%- endif -%}

    - name: Refuse a hypervisor with a guest that cannot migrate
      plumbline.cloud.nova_hypervisor:
        cloud: "{{ _nova_ha_nova.cloud }}"
        password: "{{ nova_ha_secrets.nova }}"
        name: "{{ _nova_ha_hypervisor_name }}"
        state: drained
        timeout: 120
      delegate_to: "{{ (_nova_maintain_others + [inventory_hostname]) | first }}"
      throttle: 4  # sshd allows ten sessions on a connection
      check_mode: true
      diff: false
      changed_when: false
      when: _nova_maintain_is_hypervisor

- name: Note the hosts that are due
  ansible.builtin.group_by:
    key: nova_maintain_{{ 'interrupted' if _nova_maintain_marked.stat.exists else 'due' }}
  changed_when: false
  when: _nova_maintain_marked.stat.exists or _nova_maintain_has_work

- name: Name the controllers whose updates are unknown
  ansible.builtin.debug:
    msg: Skipped {{ nova_ha_layout.absent | join(', ') }}, which could not be reached.
  run_once: true  # noqa: run-once[task]
  when: nova_ha_layout.absent | length > 0

- name: Say which reboot is left out
  ansible.builtin.debug:
    msg: "A reboot is due: {{ _nova_maintain_pending.reboot_reasons | join('; ') }}."
  when: nova_maintain_reboot == 'never' and _nova_maintain_pending.reboot_reasons | length > 0
