---
argument_specs:
  main:
    short_description: Have the clusters, Nova and Neutron forget lost hosts
    description: Run it on all controllers and hypervisors in one play, and deploy the hosts in the same run.
    options: &options
      nova_replace_hosts:
        description:
          - The lost hosts, as a list or with commas between.
          - Each by its name in the inventory. A hypervisor that is no longer there goes by its name in Nova.
        type: list
        elements: str
        default: []
      nova_replace_force:
        description: Whether to go on where something may be lost, such as a cluster that has to start from the survivors.
        type: bool
        default: false
      nova_replace_evacuate:
        description: Whether to rebuild the servers of a lost hypervisor on others. They lose their local disks.
        type: bool
        default: false
      nova_replace_timeout:
        description: Seconds for each evacuation, and for the controllers to become healthy.
        type: int
        default: 1200
  validate:
    short_description: Work out which hosts are lost, and check the input
    description: Run it first, on the same hosts. It changes none.
    options: *options
  finish:
    short_description: Forget the lost controllers' services, and wait until the cloud can bear a failure
    description: Run it on the same hosts, once they are deployed.
    options: *options
