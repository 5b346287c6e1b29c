---
- name: Wait until the other controllers can do without this one
  vars:
    _nova_maintain_patience: "{{ 0 if ansible_check_mode else [nova_maintain_timeout | int, 120] | min }}"
  block:
    - name: Wait for the controllers' health
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_status
        tasks_from: await
      vars:
        nova_status_awaited: "{{ _nova_maintain_awaited }}"
        nova_status_members: "{{ 0 if _nova_maintain_marked.stat.exists and _nova_maintain_has_left else nova_ha_controllers | length }}"
        nova_status_leaving: "{{ inventory_hostname }}"
        nova_status_await_timeout: "{{ _nova_maintain_patience }}"
        _nova_maintain_has_left: "{{ ['mariadb', 'rabbitmq-server'] | select('in', _nova_maintain_states) | map('extract', _nova_maintain_states)
                                     | reject('eq', 'active') | list | length > 0 }}"

    # Its units also run on a host that has not joined, and without a majority it gives the virtual IPs up.
    - name: Wait until the other controllers are in Pacemaker's cluster
      ansible.builtin.command: crm_resource --resource haproxy-clone --locate
      delegate_to: "{{ _nova_maintain_others | first }}"
      register: _nova_maintain_located
      until: _nova_maintain_others | difference((_nova_maintain_located.stdout | default('')).split()) == []
      retries: "{{ [1, _nova_maintain_patience | int // 5] | max }}"
      delay: 5
      check_mode: false
      changed_when: false
      when: nova_ha_vip_manager == 'pacemaker'
