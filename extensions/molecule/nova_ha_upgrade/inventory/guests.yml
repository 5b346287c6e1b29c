---
# test_upgrade.py adds what guests with a network need, and a second hypervisor.
nova_computes:
  hosts:
    compute2:

all:
  vars:
    nova_ha_networks:
      public: 10.77.0.0/24
      internal: 10.77.1.0/24
      tunnel: 10.77.2.0/24
    nova_ha_provider_networks:
      physnet1: provider
