---
argument_specs:
  main:
    short_description: Run OVN's clustered databases and ovn-northd on the controllers
    description: Its settings are those of the role C(plumbline.cloud.nova_ha). The role C(plumbline.cloud.neutron) includes it.
    options: {}
