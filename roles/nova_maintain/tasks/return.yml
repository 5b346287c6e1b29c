---
- name: Bring the host into service
  when: not ansible_check_mode
  block:
    - name: Start what was stopped
      plumbline.cloud.systemd_units:
        units: "{{ item }}"
      loop:
        - >-
          {{ _nova_maintain_units | selectattr('name', 'in', _nova_maintain_foundations) | list
             + ([{'name': 'ovn-controller'}] if _nova_maintain_is_chassis else []) }}
        - "{{ _nova_maintain_units | rejectattr('name', 'in', _nova_maintain_foundations) | list }}"
      loop_control:
        label: "{{ item | map(attribute='name') | join(', ') }}"
      when: _nova_maintain_rebooted | default({}) is not changed

    - name: Wait until the host is healthy
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_status
        tasks_from: await
      vars:
        nova_status_awaited: ["{{ inventory_hostname }}"]
        nova_status_await_timeout: "{{ nova_maintain_timeout }}"

    - name: Wait until the chassis is connected to OVN
      ansible.builtin.command: ovn-appctl -T5 -t ovn-controller connection-status
      register: _nova_maintain_chassis
      until: _nova_maintain_chassis.stdout | default('') == 'connected'
      retries: "{{ [1, nova_maintain_timeout | int // 5] | max }}"
      delay: 5
      changed_when: false
      when: _nova_maintain_is_chassis

    - name: Put it back in every HAProxy
      plumbline.cloud.haproxy_backends:
        state: ready
        hosts: ["{{ inventory_hostname }}"]
        timeout: "{{ nova_maintain_timeout }}"
      delegate_to: "{{ item }}"
      loop: "{{ nova_ha_layout.present if _nova_maintain_is_controller else [] }}"

    - name: Let it take servers again
      plumbline.cloud.nova_hypervisor:
        cloud: "{{ _nova_ha_nova.cloud }}"
        password: "{{ nova_ha_secrets.nova }}"
        name: "{{ _nova_ha_hypervisor_name }}"
        state: enabled
        timeout: "{{ nova_maintain_timeout }}"
      delegate_to: "{{ nova_ha_layout.present | first }}"
      when: _nova_maintain_is_hypervisor

- name: Remove the mark
  plumbline.cloud.host_files:
    files:
      - {path: "{{ _nova_maintain_chassis_exit }}", state: absent}
      - {path: "{{ _nova_maintain_mark }}", state: absent}
