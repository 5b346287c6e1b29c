---
- name: Find this host's units
  plumbline.cloud.nova_health_info:
  register: _nova_maintain_before

- name: Wait until the other controllers can do without this one
  ansible.builtin.include_role:
    name: plumbline.cloud.nova_status
    tasks_from: await
  vars:
    # After an interrupted run this host may be down already.
    nova_status_awaited: "{{ _nova_maintain_others if _nova_maintain_marked.stat.exists else nova_ha_controllers }}"
    nova_status_members: "{{ 0 if _nova_maintain_marked.stat.exists and _nova_maintain_has_left else nova_ha_controllers | length }}"
    _nova_maintain_has_left: "{{ ['mariadb', 'rabbitmq-server'] | select('in', _nova_maintain_states) | map('extract', _nova_maintain_states)
                                 | reject('eq', 'active') | list | length > 0 }}"
    nova_status_await_timeout: "{{ 0 if ansible_check_mode else [nova_maintain_timeout | int, 120] | min }}"
  when: _nova_maintain_is_controller

- name: Mark the host, so that a rerun finishes it first
  plumbline.cloud.host_files:
    files: [{path: "{{ _nova_maintain_mark }}", content: "plumbline.cloud.nova_controller_maintain has begun here. Run it again to finish.\n"}]

- name: Empty the hypervisor
  when: _nova_maintain_is_hypervisor
  block:
    - name: Migrate the guests away
      plumbline.cloud.nova_hypervisor:
        cloud: "{{ _nova_ha_nova.cloud }}"
        password: "{{ nova_ha_secrets.nova }}"
        name: "{{ _nova_ha_hypervisor_name }}"
        state: drained
        timeout: "{{ nova_maintain_drain_timeout }}"
      delegate_to: "{{ (_nova_maintain_others + [inventory_hostname]) | first }}"

    - name: Wait until libvirt runs no guest, not even one that Nova does not know
      ansible.builtin.find:
        paths: /run/libvirt/qemu
        patterns: "*.xml"
      register: _nova_maintain_guests
      until: _nova_maintain_guests.matched == 0
      retries: 20
      delay: 3
      when: nova_compute_virt_type | default('kvm') != 'fake' and not ansible_check_mode
  rescue:
    - name: Let it take servers again, as nothing has stopped yet
      ansible.builtin.include_tasks: release.yml
      when: _nova_maintain_before.faults == []

    - name: End the run
      ansible.builtin.fail:
        msg: "{{ inventory_hostname }} still runs guests, so it is not updated. {{ ansible_failed_result.msg | default('') }}"

- name: Drain the host in every HAProxy
  plumbline.cloud.haproxy_backends:
    state: drained
    hosts: ["{{ inventory_hostname }}"]
    # The next task waits for long requests.
    timeout: 5
  delegate_to: "{{ item }}"
  loop: "{{ _nova_maintain_balancers if _nova_maintain_is_controller else [] }}"

- name: Stop the services, after their last requests
  plumbline.cloud.systemd_units:
    state: stopped
    units: "{{ _nova_maintain_units | rejectattr('name', 'in', _nova_maintain_foundations) | list }}"
    idle_timeout: "{{ nova_maintain_drain_timeout }}"

- name: Leave the controllers' clusters
  when: _nova_maintain_is_controller
  block:
    - name: Install nftables, which keeps new connections waiting during the handover
      plumbline.cloud.debian_packages:
        names: [nftables]
      when: not nova_ha_firewall | bool

    - name: Hand the virtual IPs over
      plumbline.cloud.virtual_ip_handover:
        addresses: "{{ nova_ha_layout.vips | map(attribute='address') | map('split', '/') | map('first') | list }}"
        members: "{{ nova_ha_layout.members.internal.values() | list }}"
        manager: "{{ nova_ha_vip_manager }}"
        slow: [glance-api]
        lasting: [nova-console]
        timeout: "{{ nova_maintain_drain_timeout }}"
      when: inventory_hostname in _nova_maintain_balancers

    - name: Stop the balancer and the clusters' members
      plumbline.cloud.systemd_units:
        state: stopped
        units: "{{ _nova_maintain_units | selectattr('name', 'in', _nova_maintain_foundations) | list }}"
