---
# The module below waits for long requests, also those that an HAProxy from before a reload still carries.
- name: Drain {{ running_units_turn }}
  plumbline.cloud.haproxy_backends:
    state: drained
    hosts: ["{{ inventory_hostname }}"]
    services: "{{ running_units_balanced }}"
    timeout: 5
  delegate_to: "{{ running_units_balancer }}"
  loop: &balancers "{{ running_units_balancers if running_units_balanced and not ansible_check_mode else [] }}"
  loop_control:
    loop_var: running_units_balancer

- name: Refresh the stale units of {{ running_units_turn }}
  plumbline.cloud.systemd_units:
    units: "{{ running_units_wanted }}"
    refresh: true
    timeout: "{{ running_units_timeout }}"
    idle_timeout: "{{ running_units_idle_timeout }}"

- name: Put back {{ running_units_turn }}
  plumbline.cloud.haproxy_backends:
    state: ready
    hosts: ["{{ inventory_hostname }}"]
    services: "{{ running_units_balanced }}"
    timeout: "{{ running_units_timeout }}"
  delegate_to: "{{ running_units_balancer }}"
  loop: *balancers
  loop_control:
    loop_var: running_units_balancer
