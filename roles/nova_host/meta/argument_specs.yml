---
argument_specs:
  main:
    short_description: Prepare a controller or hypervisor with its clock, firewall and certificate
    description: Its settings are those of the role C(plumbline.cloud.nova_ha). The service roles include it, once a run.
    options: {}
  clock:
    short_description: Only keep the clocks in time, and compare them
    description: The main entry point does this too.
    options: {}
