---
all:
  vars:
    test_bare: true
    test_checks: [guests, secrets, crash, recovery, operations, secrets]
    nova_ha_vip_manager: pacemaker
    nova_ha_console_protocol: spice
    nova_ha_tls: {}
    neutron_serves_agents: true
