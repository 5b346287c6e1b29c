---
nova_ha_controllers: "{{ groups['nova_controllers'] | default([]) }}"
nova_ha_secrets: {}
nova_ha_existing: {}
nova_ha_region: RegionOne
nova_ha_hostnames: {}
nova_ha_tls: {}
nova_ha_vip_manager: keepalived
nova_ha_package_origin: distro
nova_ha_worker_multiplier: null
nova_ha_threads: 16
nova_ha_network_manager: Neutron
nova_ha_console_protocol: novnc
nova_ha_console_proxy_address: local
nova_ha_use_internal_endpoints: false
nova_ha_network_backend: ovn
nova_ha_provider_networks: {}
nova_ha_firewall: true
nova_ha_firewall_trusted: []
nova_ha_dns_servers: []
nova_ha_metrics_from: []
nova_ha_time_servers: []
