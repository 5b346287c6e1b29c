---
- name: Check the MTU
  ansible.builtin.assert:
    that: 1338 <= neutron_physical_mtu | int <= 65535
    fail_msg: neutron_physical_mtu must be from 1338, which leaves a tenant network the 1280 of IPv6, to 65535.
    quiet: true
