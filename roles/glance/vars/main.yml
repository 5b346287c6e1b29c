---
_glance_clients: "{{ nova_ha_layout | plumbline.cloud.nova_ha_clients('glance', nova_ha_secrets, inventory_hostname) }}"
_glance_config:
  DEFAULT:
    enabled_backends: "{{ (['file:replicated'] + (['rbd:rbd'] if glance_rbd else []) + (['s3:s3'] if glance_s3 else [])) | join(',') }}"
    # web-download would fetch from the internal network for any member. The others stage data on one host and finish on any.
    enabled_import_methods: "[]"
    user_storage_quota: "{{ glance_project_quota_gb | int * 1024**3 }}"
  database: "{{ _glance_clients.databases.glance }}"
  keystone_authtoken: "{{ _glance_clients.authtoken }}"
  paste_deploy:
    flavor: keystone
    config_file: /etc/glance/glance-api-paste.ini
  glance_store:
    default_backend: "{{ 'rbd' if glance_rbd else 's3' if glance_s3 else 'file' }}"
  file:
    filesystem_store_datadir: "{{ glance_image_directory }}"
  rbd: "{{ _glance_rbd if glance_rbd else {} }}"
  s3: "{{ _glance_s3 if glance_s3 else {} }}"
  os_glance_staging_store:
    filesystem_store_datadir: /var/lib/glance/staging
  os_glance_tasks_store:
    filesystem_store_datadir: /var/lib/glance/tasks
  oslo_middleware:
    enable_proxy_headers_parsing: true
_glance_rbd:
  rbd_store_ceph_conf: /etc/glance/ceph.conf
  rbd_store_pool: "{{ glance_rbd.pool | default('images') }}"
  rbd_store_user: "{{ glance_rbd.user | default('glance') }}"
_glance_s3:
  s3_store_host: "{{ glance_s3.url | default('') }}"
  s3_store_bucket: "{{ glance_s3.bucket | default('') }}"
  s3_store_region_name: "{{ glance_s3.region | default(none) }}"
  s3_store_access_key: "{{ glance_s3.access_key | default('') }}"
  s3_store_secret_key: "{{ glance_s3.secret_key | default('') }}"
_glance_packages: >-
  {{ ['glance-common', 'python3-memcache', 'python3-pymysql', 'uwsgi-plugin-python3']
     + (['python3-rbd'] if glance_rbd else []) + (['python3-boto3'] if glance_s3 else []) }}
_glance_library: /usr/local/lib/plumbline
_glance_replicas:
  directory: "{{ glance_image_directory }}"
  address: "{{ nova_ha_layout.address[inventory_hostname] }}"
  peers: "{{ nova_ha_layout.members.internal | dictsort | rejectattr(0, 'eq', inventory_hostname) | map('last') | list }}"
  port: "{{ nova_ha_layout.ports.replicas }}"
  reserved_gb: "{{ glance_reserved_gb }}"
  database: "{{ _glance_clients.databases.glance.connection }}"
