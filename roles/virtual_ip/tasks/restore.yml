---
- name: Restore this host's backends on every HAProxy
  plumbline.cloud.haproxy_backends:
    state: ready
    hosts: ["{{ inventory_hostname }}"]
    services: "{{ virtual_ip_drain_services }}"
    timeout: "{{ virtual_ip_drain_timeout }}"
  delegate_to: "{{ virtual_ip_balancer }}"
  loop: "{{ virtual_ip_members | list }}"
  loop_control:
    loop_var: virtual_ip_balancer
