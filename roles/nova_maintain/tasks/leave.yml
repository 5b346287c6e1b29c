---
- name: Check the controllers
  ansible.builtin.include_tasks: spare.yml
  vars:
    # After an interrupted run this host may be down already.
    _nova_maintain_awaited: "{{ _nova_maintain_others if _nova_maintain_marked.stat.exists else nova_ha_controllers }}"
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

    - name: Stop nova-compute, so that nobody starts a server that has stayed
      plumbline.cloud.systemd_units:
        state: stopped
        units: [{name: nova-compute, idle: "{{ _nova_ha_hypervisor_idle }}"}]
        idle_timeout: "{{ nova_maintain_drain_timeout }}"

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
    - name: Keep the cause
      ansible.builtin.set_fact:
        _nova_maintain_cause: >-
          {{ 'libvirt runs ' ~ ansible_failed_result.files | map(attribute='path') | map('basename') | map('splitext') | map('first') | join(', ') ~ '.'
             if 'files' in ansible_failed_result else ansible_failed_result.msg | default('') }}

    - name: Put the host back, unless an interrupted run may have left it half updated
      ansible.builtin.include_tasks: return.yml
      when: not _nova_maintain_marked.stat.exists or _nova_maintain_before.faults == []

    - name: End the run
      ansible.builtin.fail:
        msg: "{{ inventory_hostname }} could not be emptied, so it is not updated: {{ _nova_maintain_cause }}"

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

    - name: Check the other controllers again, as the migrations and the last requests can take hours
      ansible.builtin.include_tasks: spare.yml
      vars:
        _nova_maintain_awaited: "{{ _nova_maintain_others }}"
      when: not ansible_check_mode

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
