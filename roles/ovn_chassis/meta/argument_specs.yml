---
argument_specs:
  main:
    short_description: Connect a hypervisor to OVN, and run its metadata agent
    description: The shared settings are those of the role C(plumbline.cloud.nova_ha). The role C(plumbline.cloud.nova_compute) includes it.
    options: &options
      ovn_chassis_hostname:
        description: The name that Nova knows the host by. By default the host's own.
        type: str
      ovn_chassis_datapath:
        description: V(system) is the kernel's. V(netdev) runs in user space, and needs the tunnel address on a bridge of Open vSwitch.
        type: str
        choices: [system, netdev]
        default: system
      ovn_chassis_gateway:
        description: Whether routers may have their gateway here, if the host is on their provider network.
        type: bool
        default: true
      ovn_chassis_metadata_overrides:
        description: Options for the metadata agent by section.
        type: raw
        default: {}
        no_log: true
  validate:
    short_description: Only check the settings
    description: Changes nothing. The main entry point does this too.
    options: *options
