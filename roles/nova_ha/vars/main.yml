---
_nova_ha_computes: "{{ ansible_play_hosts | reject('in', nova_ha_controllers) | list }}"
_nova_ha_left_out: "{{ nova_ha_controllers | reject('in', ansible_play_hosts) | list }}"
_nova_ha_settings:
  networks: "{{ nova_ha_networks }}"
  vips: "{{ nova_ha_vips }}"
  secrets: "{{ nova_ha_secrets }}"
  existing: "{{ nova_ha_existing }}"
  region: "{{ nova_ha_region }}"
  hostnames: "{{ nova_ha_hostnames }}"
  tls: "{{ nova_ha_tls }}"
  vip_manager: "{{ nova_ha_vip_manager }}"
  package_origin: "{{ nova_ha_package_origin }}"
  worker_multiplier: "{{ nova_ha_worker_multiplier }}"
  threads: "{{ nova_ha_threads }}"
  console_protocol: "{{ nova_ha_console_protocol }}"
  console_proxy_address: "{{ nova_ha_console_proxy_address }}"
  network_backend: "{{ nova_ha_network_backend }}"
  metrics_from: "{{ nova_ha_metrics_from }}"
  provider_networks: "{{ nova_ha_provider_networks }}"
  dns_servers: "{{ nova_ha_dns_servers }}"
  left_out: "{{ _nova_ha_left_out }}"
  hypervisors: "{{ groups['nova_computes'] | default([]) }}"
  replaced: "{{ _nova_replace_named | default([]) }}"
  ports:
    galera: "{{ galera_port | default(hostvars[nova_ha_controllers[0]].galera_port) | default(none) }}"
    galera_health: "{{ galera_health_port | default(hostvars[nova_ha_controllers[0]].galera_health_port) | default(none) }}"
    database: "{{ database_router_port | default(hostvars[nova_ha_controllers[0]].database_router_port) | default(none) }}"
    queue: "{{ rabbitmq_port | default(hostvars[nova_ha_controllers[0]].rabbitmq_port) | default(none) }}"
    memcached: "{{ memcached_port | default(hostvars[nova_ha_controllers[0]].memcached_port) | default(none) }}"

# The name that Nova knows this host by, if it is a hypervisor.
_nova_ha_hypervisor_name: >-
  {{ (nova_compute_overrides | default({}) | plumbline.cloud.oslo_overrides).DEFAULT.host | default(ansible_facts.cluster_host.nodename) }}
# No operation of nova-compute is under way, and no job of libvirt, such as a migration to this host.
_nova_ha_hypervisor_idle:
  - sh
  - -c
  - "! { ls -A /run/nova-compute | grep . || virsh list --name | xargs -r -n1 virsh domjobinfo | grep '^Job type: *[BU]'; }"

# What nova.conf says on controllers and hypervisors alike.
_nova_ha_nova: "{{ nova_ha_layout | plumbline.cloud.nova_ha_clients('nova', nova_ha_secrets, inventory_hostname) }}"
_nova_ha_nova_config:
  DEFAULT:
    my_ip: "{{ nova_ha_layout.address[inventory_hostname] }}"
    state_path: /var/lib/nova
    transport_url: "{{ _nova_ha_nova.transport_url }}"
  cinder:
    catalog_info: "volumev3::{{ 'internal' if nova_ha_use_internal_endpoints | bool else 'public' }}URL"
    os_region_name: "{{ nova_ha_region }}"
    cafile: "{{ nova_ha_layout.ca_file }}"
  glance: "{{ _nova_ha_nova.to.glance }}"
  keystone: "{{ _nova_ha_nova.keystone }}"
  neutron: "{{ _nova_ha_nova.login | combine(_nova_ha_nova.to.neutron) }}"
  placement: "{{ _nova_ha_nova.login | combine(_nova_ha_nova.to.placement) }}"
  service_user: "{{ _nova_ha_nova.login | combine({'send_service_user_token': true}) }}"
  oslo_concurrency:
    lock_path: /var/lib/nova/locks
  oslo_messaging_rabbit: "{{ _nova_ha_nova.rabbit }}"
  upgrade_levels:
    compute: auto
