---
_ovn_chassis_interfaces: "{{ nova_ha_provider_networks.values() | select | list }}"
_ovn_chassis_settings:
  # Neutron binds a port to the chassis whose name Nova gives it.
  hostname: "{{ ovn_chassis_hostname | default(ansible_facts.cluster_host.nodename) }}"
  ovn-remote: "{{ nova_ha_layout.ovn.sb }}"
  ovn-remote-probe-interval: 5000
  ovn-encap-type: geneve
  ovn-encap-ip: "{{ nova_ha_layout.tunnel[inventory_hostname] }}"
  ovn-cms-options: "{{ 'enable-chassis-as-gw' if ovn_chassis_gateway | bool and _ovn_chassis_interfaces else '' }}"
  # After a restart the former flows stay until the new ones are ready.
  ovn-ofctrl-wait-before-clear: 2000
_ovn_chassis_metadata:
  DEFAULT:
    state_path: /var/lib/neutron
    metadata_workers: 0
    metadata_proxy_user: neutron
    metadata_proxy_group: neutron
    metadata_proxy_shared_secret: "{{ nova_ha_secrets.metadata }}"
    nova_metadata_protocol: "{{ nova_ha_layout.metadata.protocol }}"
    nova_metadata_host: "{{ nova_ha_layout.metadata.host }}"
    nova_metadata_port: "{{ nova_ha_layout.metadata.port }}"
    auth_ca_cert: "{{ nova_ha_layout.ca_file }}"
  agent:
    # It runs as root, as in Debian's own unit.
    root_helper: env
  ovn:
    ovn_sb_connection: "{{ nova_ha_layout.ovn.sb }}"
    ovn_sb_ca_cert: /etc/plumbline/tls/ca.pem
    ovn_sb_certificate: /etc/plumbline/tls/host.pem
    ovn_sb_private_key: /etc/plumbline/tls/host.key
    ovsdb_probe_interval: 5000
    ovsdb_retry_max_interval: 4
  ovs:
    ovsdb_connection: tcp:127.0.0.1:6640
  oslo_concurrency:
    lock_path: /run/lock/neutron-metadata
