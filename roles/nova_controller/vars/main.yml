---
_nova_controller_consoles:
  novnc: {packages: [novnc], program: nova-novncproxy, web: /usr/share/novnc}
  spice: {packages: [spice-html5], program: nova-spicehtml5proxy, web: /usr/share/spice-html5}
  none: {packages: [], program: "", web: null}
_nova_controller_console: "{{ _nova_controller_consoles[nova_ha_console_protocol] }}"
_nova_controller_packages: >-
  {{ ['nova-common', 'python3-memcache', 'python3-openstacksdk', 'python3-pymysql', 'uwsgi-plugin-python3']
     + _nova_controller_console.packages }}

_nova_controller_config:
  DEFAULT:
    web: "{{ _nova_controller_console.web }}"
    allow_resize_to_same_host: true
  api:
    # Otherwise a listing during a database failover answers 200 with no servers.
    list_records_by_skipping_down_cells: false
  api_database: "{{ _nova_ha_nova.databases.nova_api }}"
  database: "{{ _nova_ha_nova.databases.nova }}"
  cache: "{{ _nova_ha_nova.cache }}"
  keystone_authtoken: "{{ _nova_ha_nova.authtoken }}"
  conductor:
    workers: "{{ nova_ha_layout.workers[inventory_hostname] }}"
  scheduler:
    workers: "{{ nova_ha_layout.workers[inventory_hostname] }}"
    discover_hosts_in_cells_interval: 120
  neutron:
    service_metadata_proxy: true
    metadata_proxy_shared_secret: "{{ nova_ha_secrets.metadata }}"
  vnc:
    enabled: "{{ nova_ha_console_protocol == 'novnc' }}"
    novncproxy_host: 127.0.0.1
  spice:
    enabled: "{{ nova_ha_console_protocol == 'spice' }}"
    html5proxy_host: 127.0.0.1
  oslo_middleware:
    enable_proxy_headers_parsing: true

# Nova fills these in from each host's nova.conf, so the cells hold no password and follow a change of one.
# In a URL with several brokers, all but the last host count as part of {password}.
_nova_controller_server: "{scheme}://{username}:{password}@{hostname}:{port}"
_nova_controller_schema:
  - argv: [nova-manage, api_db, sync]
  - argv: [nova-manage, cell_v2, map_cell0, "--database_connection={{ _nova_controller_server }}/nova_cell0?{query}"]
  - argv:
      - nova-manage
      - cell_v2
      - create_cell
      - --name=cell1
      - --database_connection={{ _nova_controller_server }}/{path}?{query}
      - --transport-url={{ _nova_controller_server }}/{path}
    unless: SELECT 1 FROM cell_mappings WHERE uuid != '00000000-0000-0000-0000-000000000000'
  - argv: [nova-manage, db, sync]
  - argv: [nova-manage, db, online_data_migrations]

# Under eventlet a worker serves one request at a time, and sends RabbitMQ no heartbeat between requests.
_nova_controller_threads:
  OS_NOVA_DISABLE_EVENTLET_PATCHING: "true"
_nova_controller_needs: "{{ [nova_ha_layout.urls.keystone.internal, nova_ha_layout.urls.placement.internal] | select | list }}"
_nova_controller_units:
  - name: nova-api
    wsgi: nova.wsgi.osapi_compute
    environment: "{{ _nova_controller_threads }}"
  - name: nova-metadata
    wsgi: nova.wsgi.metadata
    environment: "{{ _nova_controller_threads }}"
  - name: nova-console
    program: "{{ _nova_controller_console.program }}"
    patches: [plumbline_console]
    files: [/usr/local/lib/plumbline/plumbline_console.py]
    notifies: false
    wanted: "{{ nova_ha_console_protocol != 'none' }}"
  - name: nova-conductor
    program: nova-conductor
    waits_for: "{{ _nova_controller_needs }}"
  - name: nova-scheduler
    program: nova-scheduler
    waits_for: "{{ _nova_controller_needs }}"
