---
nova_controllers:
  hosts:
    ctl1:
    ctl2:

nova_computes:
  hosts:
    compute1:

all:
  vars:
    test_relations: 10.77.0.20
    test_checks: [existing, secrets]
    # prepare.yml fetches it.
    test_relations_ca: "{{ lookup('ansible.builtin.file', test_directory ~ '/relations.pem') }}"
    nova_ha_networks:
      public: 10.77.0.0/24
      internal: 10.77.1.0/24
    nova_ha_vips: [10.77.0.10, 10.77.1.10]
    nova_ha_worker_multiplier: 0.25
    nova_ha_console_protocol: none
    nova_ha_existing: "{{ test_existing }}"
    test_existing:
      database: {server: 10.77.1.13, ca: "{{ test_relations_ca }}"}
      queue: {servers: [10.77.1.13], user: nova, vhost: shared/nova, ca: "{{ test_relations_ca }}"}
      memcached: {servers: [10.77.1.13]}
      keystone: {url: "https://10.77.1.20:5000/v3", public_url: "https://10.77.0.20:5000/v3", user_suffix: -one}
      placement: {}
      glance: {}
      neutron: {url: "https://10.77.1.20:9696"}
