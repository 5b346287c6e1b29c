---
neutron_overrides: {}
neutron_serves_agents: "{{ nova_ha_network_backend == 'agents' }}"
neutron_physical_mtu: 1500
