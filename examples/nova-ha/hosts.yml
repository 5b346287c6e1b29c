---
# ansible-playbook plumbline.cloud.nova_controller_ha -i hosts.yml -e @secrets.yml
# docs/nova-ha.md shows how to make secrets.yml.
nova_controllers:
  hosts:
    ctl1:
    ctl2:
    ctl3:

# With a third, a router's gateway outlives its hypervisor.
nova_computes:
  hosts:
    compute1:
    compute2:

all:
  vars:
    nova_ha_networks:
      public: 10.77.0.0/24
      internal: 10.77.1.0/24
      tunnel: 10.77.2.0/24
    # Each physical network for floating IPs, with the hypervisors' interface to it.
    nova_ha_provider_networks:
      physnet1: provider  # such as eth2
    nova_ha_vips: [10.77.0.10, 10.77.1.10]
    nova_ha_region: RegionOne
    nova_ha_worker_multiplier: 0.25
    nova_ha_console_protocol: novnc
    nova_ha_console_proxy_address: local
    nova_ha_use_internal_endpoints: true
    nova_compute_cpu_allocation_ratio: 4.0
    nova_compute_ram_allocation_ratio: 1.0
    nova_controller_overrides:
      scheduler:
        max_attempts: 20
