---
# Hands the control plane's layout to the roles of its clusters. Their other variables are the user's to set.
_nova_ha_clusters: >-
  {{ (['galera', 'database_router'] if 'database' in nova_ha_layout.ours else [])
     + (['rabbitmq'] if 'queue' in nova_ha_layout.ours else [])
     + (['memcached'] if 'memcached' in nova_ha_layout.ours else [])
     + ['virtual_ip'] }}

galera_members: "{{ nova_ha_layout.members.database }}"
galera_absent: "{{ nova_ha_layout.absent }}"
galera_forgotten: "{{ nova_ha_layout.forgotten }}"
galera_databases: "{{ nova_ha_layout.databases.values() | flatten }}"
galera_users: "{{ nova_ha_layout | plumbline.cloud.nova_ha_database_users(nova_ha_secrets) }}"
galera_tls: true
galera_metrics_listener: "{{ nova_ha_layout.address[inventory_hostname] ~ ':' ~ nova_ha_layout.metrics.ports.database if nova_ha_layout.metrics.from else '' }}"
database_router_members: "{{ nova_ha_layout.members.database }}"
database_router_member_port: "{{ galera_port | default(3306) }}"
database_router_health_port: "{{ galera_health_port | default(9200) }}"

rabbitmq_members: "{{ nova_ha_layout.members.internal }}"
rabbitmq_absent: "{{ nova_ha_layout.absent }}"
rabbitmq_erlang_cookie: "{{ nova_ha_secrets.queue_cookie | hash('sha256') }}"
rabbitmq_tls: true
rabbitmq_metrics_port: "{{ nova_ha_layout.metrics.ports.queue }}"
rabbitmq_users:
  - name: openstack
    password: "{{ nova_ha_secrets.queue }}"

memcached_address: "{{ nova_ha_layout.members.memcache[inventory_hostname] }}"

virtual_ip_members: "{{ nova_ha_layout.members.internal }}"
virtual_ip_absent: "{{ nova_ha_layout.absent }}"
virtual_ip_addresses: "{{ nova_ha_layout.vips }}"
virtual_ip_services: "{{ nova_ha_layout.frontends }}"
virtual_ip_manager: "{{ nova_ha_vip_manager }}"
virtual_ip_cluster_key: "{{ nova_ha_secrets.corosync | default('') }}"
virtual_ip_tls_certificate: "{{ nova_ha_tls.certificate | default('') }}"
virtual_ip_tls_key: "{{ nova_ha_tls.key | default('') }}"
virtual_ip_tls_names: "{{ nova_ha_layout.names }}"
virtual_ip_backend_tls_name: controller
virtual_ip_metrics_port: "{{ nova_ha_layout.metrics.ports.haproxy }}"
virtual_ip_tls_ca: "{{ nova_ha_tls.ca | default('', true) }}"
# Services that we deploy call each other through the virtual IPs. Nova alone is only called from outside.
virtual_ip_tls_verify: "{{ nova_ha_layout.ours | intersect(['keystone', 'placement', 'glance', 'neutron']) | length > 0 }}"
