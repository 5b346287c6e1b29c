---
- name: Start what was stopped
  plumbline.cloud.systemd_units:
    units: "{{ item }}"
  loop:
    - "{{ _nova_maintain_units | selectattr('name', 'in', _nova_maintain_foundations) | list }}"
    - "{{ _nova_maintain_units | rejectattr('name', 'in', _nova_maintain_foundations) | list }}"
  loop_control:
    label: "{{ item | map(attribute='name') | join(', ') }}"
  when: _nova_maintain_rebooted is skipped

- name: Wait until the host is healthy
  ansible.builtin.include_role:
    name: plumbline.cloud.nova_status
    tasks_from: await
  vars:
    nova_status_awaited: ["{{ inventory_hostname }}"]
    nova_status_await_timeout: "{{ nova_maintain_timeout }}"

- name: Put it back in every HAProxy
  plumbline.cloud.haproxy_backends:
    state: ready
    hosts: ["{{ inventory_hostname }}"]
    timeout: "{{ nova_maintain_timeout }}"
  delegate_to: "{{ item }}"
  loop: "{{ nova_ha_layout.present if _nova_maintain_is_controller else [] }}"

- name: End the maintenance
  ansible.builtin.import_tasks: release.yml
