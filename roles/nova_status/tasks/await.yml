---
- name: Wait until the hosts have no fault
  block:
    - name: Wait for the health of {{ nova_status_awaited | join(', ') }}
      plumbline.cloud.nova_health_info:
        members: "{{ nova_status_members }}"
        images: "{{ nova_status_await_images }}"
        leaving: "{{ nova_status_leaving }}"
      delegate_to: "{{ nova_status_host }}"
      loop: "{{ nova_status_awaited }}"
      loop_control:
        loop_var: nova_status_host
      register: _nova_status_waited
      until: _nova_status_waited.faults | default(['unknown']) == []
      retries: "{{ [1, nova_status_await_timeout | int // 10] | max }}"
      delay: 10
  rescue:
    - name: Name the faults
      ansible.builtin.fail:
        msg: >-
          {% for one in _nova_status_waited.results if one is failed %}
          {{ one.nova_status_host }}: {{ one.faults | default([one.msg | default('')]) | join(' ') }}
          {% endfor %}
          Mend that, and run this again.
