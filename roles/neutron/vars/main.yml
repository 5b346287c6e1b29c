---
_neutron_clients: "{{ nova_ha_layout | plumbline.cloud.nova_ha_clients('neutron', nova_ha_secrets, inventory_hostname) }}"
_neutron_config:
  DEFAULT:
    core_plugin: ml2
    global_physnet_mtu: "{{ neutron_physical_mtu }}"
    api_workers: "{{ nova_ha_layout.workers[inventory_hostname] }}"
    state_path: /var/lib/neutron
    transport_url: "{{ _neutron_clients.transport_url }}"
    rpc_workers: "{{ nova_ha_layout.workers[inventory_hostname] if neutron_serves_agents | bool else 0 }}"
  database: "{{ _neutron_clients.databases.neutron }}"
  keystone_authtoken: "{{ _neutron_clients.authtoken }}"
  nova: "{{ _neutron_clients.login | combine({'region_name': nova_ha_region, 'endpoint_type': 'internal'}) }}"
  ml2:
    extension_drivers: port_security
  ml2_type_vlan:
    network_vlan_ranges: "{{ nova_ha_provider_networks | sort | join(',') or none }}"
  ml2_type_vxlan:
    vni_ranges: "1:1000"
  oslo_concurrency:
    lock_path: /var/lib/neutron/locks
  oslo_messaging_rabbit: "{{ _neutron_clients.rabbit }}"
  oslo_middleware:
    enable_proxy_headers_parsing: true
_neutron_has_ovn: "{{ nova_ha_layout.network_backend == 'ovn' }}"
_neutron_backends:
  agents:
    DEFAULT:
      service_plugins: router
    ml2:
      type_drivers: flat,vlan,vxlan
      tenant_network_types: vxlan
      mechanism_drivers: openvswitch
  ovn:
    DEFAULT:
      service_plugins: ovn-router
    ml2:
      type_drivers: flat,vlan,geneve,vxlan
      tenant_network_types: geneve
      mechanism_drivers: ovn
    ml2_type_geneve:
      vni_ranges: "1:65536"
      max_header_size: 38
    ovn:
      ovn_nb_connection: "{{ nova_ha_layout.ovn.nb }}"
      ovn_nb_ca_cert: /etc/plumbline/tls/ca.pem
      ovn_nb_certificate: /etc/plumbline/tls/host.pem
      ovn_nb_private_key: /etc/plumbline/tls/host.key
      ovn_sb_connection: "{{ nova_ha_layout.ovn.sb }}"
      ovn_sb_ca_cert: /etc/plumbline/tls/ca.pem
      ovn_sb_certificate: /etc/plumbline/tls/host.pem
      ovn_sb_private_key: /etc/plumbline/tls/host.key
      ovn_metadata_enabled: true
      dns_servers: "{{ nova_ha_layout.dns_servers | join(',') }}"
      # By default it takes two minutes to give up on a dead member.
      ovsdb_probe_interval: 5000
      ovsdb_retry_max_interval: 4

_neutron_migrations:
  - argv: [neutron-db-manage, --config-file, /etc/neutron/neutron.conf, upgrade, heads]
# For resources that are older than OVN. An API that runs with OVN has a row in the hash ring.
_neutron_has_nothing_to_move: >-
  (SELECT 1 FROM ovn_hash_ring LIMIT 1) UNION (SELECT 1 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM standardattributes))
_neutron_move_to_ovn:
  # Geneve's header is longer than VXLAN's.
  - statement: >-
      UPDATE networks SET mtu = LEAST(mtu, {{ neutron_physical_mtu | int - 58 }})
      WHERE id IN (SELECT network_id FROM networksegments WHERE network_type = 'vxlan')
    unless: "{{ _neutron_has_nothing_to_move }}"
  - argv: [neutron-ovn-db-sync-util, --config-file, /etc/neutron/neutron.conf, --ovn-neutron_sync_mode, migrate]
    unless: "{{ _neutron_has_nothing_to_move }}"
# A restore or a forced start leaves this table, and empty databases of OVN.
_neutron_ovn_is_current: >-
  SELECT 1 FROM DUAL WHERE NOT EXISTS
  (SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'plumbline_ovn_is_stale')
_neutron_rebuild_ovn:
  - argv: [neutron-ovn-db-sync-util, --config-file, /etc/neutron/neutron.conf, --ovn-neutron_sync_mode, repair]
    unless: "{{ _neutron_ovn_is_current }}"
    # It only warns of a network, subnet, port or router that it could not write, and nothing would add that later.
    failure:
      pattern: OVN NB DB failed|failed in OVN NB DB
      advice: >-
        OVN lacks part of Neutron's networks, and a rerun adds the rest. To go on without what keeps failing, run
        `mariadb -e 'DROP TABLE neutron.plumbline_ovn_is_stale'` on a controller first.
  - statement: DROP TABLE plumbline_ovn_is_stale
    unless: "{{ _neutron_ovn_is_current }}"
