---
argument_specs:
  main:
    short_description: Run a minimal Neutron server
    description: The shared settings are those of the role C(plumbline.cloud.nova_ha).
    options: &options
      neutron_overrides:
        description: Options for C(neutron.conf) by section, those of ML2 included.
        type: raw
        default: {}
        no_log: true
      neutron_serves_agents:
        description: Whether to run the RPC server and the periodic workers, which Neutron's agents need.
        type: bool
        default: true
  validate:
    short_description: Only check the settings
    description: Changes nothing. The main entry point does this too.
    options: *options
