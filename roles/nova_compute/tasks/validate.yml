---
- name: Check the allocation ratios
  ansible.builtin.assert:
    that:
      - nova_compute_cpu_allocation_ratio | float > 0
      - nova_compute_ram_allocation_ratio | float > 0
    fail_msg: nova_compute_cpu_allocation_ratio and nova_compute_ram_allocation_ratio must be above 0.
    quiet: true

- name: Check the provider networks' interfaces
  ansible.builtin.include_role:
    name: plumbline.cloud.ovn_chassis
    tasks_from: validate
  when: nova_ha_layout.network_backend == 'ovn' and nova_ha_provider_networks | length > 0
