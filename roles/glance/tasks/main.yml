---
- name: Check the settings
  ansible.builtin.import_tasks: validate.yml

- name: Run Glance
  ansible.builtin.include_role:
    name: plumbline.cloud.openstack_service
  vars:
    openstack_service_name: glance
    openstack_service_packages: [glance-common, python3-memcache, python3-pymysql, uwsgi-plugin-python3]
    openstack_service_config_file: /etc/glance/glance-api.conf
    openstack_service_config: "{{ _glance_config }}"
    openstack_service_overrides: "{{ glance_overrides }}"
    openstack_service_schema:
      - argv: [glance-manage, --config-file, /etc/glance/glance-api.conf, db, sync]
    openstack_service_units:
      - name: glance-api
        wsgi: glance.common.wsgi_app:init_app
