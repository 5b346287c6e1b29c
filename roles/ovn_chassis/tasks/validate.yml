---
- name: Check that each provider network's interface exists and has no address
  plumbline.cloud.ovn_chassis:
    providers: "{{ nova_ha_provider_networks }}"
  check_mode: true
  diff: false
  changed_when: false
