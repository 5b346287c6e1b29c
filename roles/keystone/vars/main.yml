---
_keystone_clients: "{{ nova_ha_layout | plumbline.cloud.nova_ha_clients('keystone', nova_ha_secrets) }}"
_keystone_config:
  database: "{{ _keystone_clients.databases.keystone }}"
  # Within one request only. A shared cache would hold tokens, and loses an invalidation whenever a server stalls.
  cache:
    enabled: true
    backend: dogpile.cache.null
  oslo_middleware:
    enable_proxy_headers_parsing: true
# A token is accepted while it lasts, and by services for a further window.
_keystone_token_options: "{{ (keystone_overrides | plumbline.cloud.oslo_overrides).token | default({}) }}"
_keystone_token_seconds: >-
  {{ _keystone_token_options.expiration | default(3600, true) | int + _keystone_token_options.allow_expired_window | default(172800, true) | int }}
_keystone_schema_variables:
  OS_BOOTSTRAP_PASSWORD: "{{ nova_ha_secrets.admin }}"
_keystone_schema:
  - argv: [keystone-manage, db_sync]
  - argv:
      - keystone-manage
      - bootstrap
      - --bootstrap-region-id={{ nova_ha_region }}
      - --bootstrap-public-url={{ nova_ha_layout.urls.keystone.public }}
      - --bootstrap-internal-url={{ nova_ha_layout.urls.keystone.internal }}
      - --bootstrap-admin-url={{ nova_ha_layout.urls.keystone.admin }}
