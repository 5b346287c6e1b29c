---
openstack_service_config_file: /etc/{{ openstack_service_name }}/{{ openstack_service_name }}.conf
openstack_service_overrides: {}
openstack_service_sample: ""
openstack_service_schema: []
openstack_service_schema_variables: {}
openstack_service_timeout: 600
openstack_service_drain_timeout: 3600
openstack_service_reads_host_key: false
openstack_service_in_turn: true
