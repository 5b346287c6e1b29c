---
_placement_clients: "{{ nova_ha_layout | plumbline.cloud.nova_ha_clients('placement', nova_ha_secrets, inventory_hostname) }}"
_placement_config:
  placement_database: "{{ _placement_clients.databases.placement }}"
  keystone_authtoken: "{{ _placement_clients.authtoken }}"
  oslo_middleware:
    enable_proxy_headers_parsing: true
