---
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
    files: [{path: "{{ _nova_maintain_mark }}", state: absent}]
