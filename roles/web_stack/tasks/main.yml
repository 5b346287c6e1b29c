---
- name: Check that the servers fit the network
  ansible.builtin.assert:
    that:
      - web_stack_cidr is match('([0-9]{1,3}[.]){3}0/([89]|1[0-9]|2[0-4])$')
      - web_stack_servers | int >= 1 and web_stack_servers | int <= 150
      - web_stack_volume_size | int >= 0
    fail_msg: >-
      web_stack_cidr must be an IPv4 /24 or larger, web_stack_servers from 1 to 150, and web_stack_volume_size 0 or more.
    quiet: true

- name: Make the cloud match the stack
  plumbline.cloud.topology:
    name: "{{ web_stack_name }}"
    resources: "{{ lookup('ansible.builtin.template', 'resources.yml.j2') | from_yaml }}"
    state: "{{ web_stack_state }}"
    prune: "{{ web_stack_prune }}"
    allow_replace: "{{ web_stack_allow_replace }}"
    allow_data_loss: "{{ web_stack_allow_data_loss }}"
    timeout: "{{ web_stack_timeout }}"
    cloud: "{{ web_stack_cloud | default(omit) }}"
  register: web_stack_result
