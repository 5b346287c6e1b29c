---
all:
  vars:
    test_bare: true
    test_moved: --extra-vars=@{{ playbook_dir }}/inventory/moved.yml
    test_changed: --extra-vars=@{{ playbook_dir }}/inventory/changed.yml
    test_secured: --extra-vars=@{{ playbook_dir }}/inventory/secured.yml
    nova_ha_vip_manager: pacemaker
    nova_ha_console_protocol: spice
    nova_ha_tls: {}
    nova_compute_virt_type: qemu
    neutron_serves_agents: true
