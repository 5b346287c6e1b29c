---
argument_specs:
  main:
    short_description: Run a minimal Glance
    description: The shared settings are those of the role C(plumbline.cloud.nova_ha).
    options: &options
      glance_overrides:
        description: Options for C(glance-api.conf) by section.
        type: raw
        default: {}
        no_log: true
      glance_image_directory:
        description: Where image data is kept. Mount shared storage there, or an image is lost with its host.
        type: str
        default: /var/lib/glance/images
  validate:
    short_description: Only check the settings
    description: Changes nothing. The main entry point does this too.
    options: *options
