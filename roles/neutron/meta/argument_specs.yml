---
argument_specs:
  main:
    short_description: Run Neutron's API, with OVN or for your own agents
    description: The shared settings are those of the role C(plumbline.cloud.nova_ha).
    options: &options
      neutron_overrides:
        description: Options for C(neutron.conf) by section, those of ML2 included.
        type: raw
        default: {}
        no_log: true
      neutron_serves_agents:
        description:
          - Whether to run the RPC server and the periodic workers, which Neutron's agents need and OVN does not.
          - By default they run if C(nova_ha_network_backend) is V(agents).
        type: bool
      neutron_physical_mtu:
        description: The MTU of the tunnel network and the provider networks. A tenant network gets 58 less with OVN.
        type: int
        default: 1500
  validate:
    short_description: Only check the settings
    description: Changes nothing. The main entry point does this too.
    options: *options
