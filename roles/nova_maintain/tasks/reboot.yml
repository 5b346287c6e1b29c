---
# If the chassis only fell silent, the other of two hypervisors would take itself for cut off, and serve no floating IP.
- name: Hand the routers' gateways to the other hypervisors
  when: _nova_maintain_is_chassis
  block:
    - name: Have ovn-controller take the chassis out of OVN when it stops
      plumbline.cloud.host_files:
        files:
          - path: "{{ _nova_maintain_chassis_exit }}"
            content: |
              # Managed by the role plumbline.cloud.nova_maintain.
              [Service]
              ExecStop=
              ExecStop=/usr/bin/ovn-appctl -t ovn-controller exit

    - name: Stop ovn-controller
      ansible.builtin.systemd_service:
        name: ovn-controller
        state: stopped
        daemon_reload: "{{ not ansible_check_mode }}"

- name: Reboot
  ansible.builtin.reboot:
    reboot_timeout: "{{ nova_maintain_timeout }}"
  register: _nova_maintain_rebooted
