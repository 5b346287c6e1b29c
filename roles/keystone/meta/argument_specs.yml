---
argument_specs:
  main:
    short_description: Run Keystone
    description: The shared settings are those of the role C(plumbline.cloud.nova_ha).
    options:
      keystone_overrides:
        description: Options for C(keystone.conf) by section.
        type: raw
        default: {}
        no_log: true
  register:
    short_description: Register the control plane's services with our Keystone or an existing one
    description: Makes the users, role assignments and endpoints of the deployed services, from the first host.
    options: {}
