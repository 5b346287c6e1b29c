---
- name: Set the member to {{ lb_rolling_update_drained | ternary('drained', 'what it was') }}
  plumbline.cloud.lb_member:
    cloud: "{{ lb_rolling_update_cloud | default(omit) }}"
    load_balancer: "{{ lb_rolling_update_load_balancer | default(omit) }}"
    pool: "{{ lb_rolling_update_pool }}"
    name: "{{ lb_rolling_update_member }}"
    drained: "{{ lb_rolling_update_drained }}"
    timeout: "{{ lb_rolling_update_timeout }}"
  delegate_to: "{{ lb_rolling_update_delegate }}"
  become: false
  register: lb_rolling_update_result
