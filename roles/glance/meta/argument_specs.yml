---
argument_specs:
  main:
    short_description: Run Glance, with image data that outlives a controller
    description: The shared settings are those of the role C(plumbline.cloud.nova_ha).
    options: &options
      glance_overrides:
        description: Options for C(glance-api.conf) by section.
        type: raw
        default: {}
        no_log: true
      glance_image_directory:
        description: Where each controller keeps its copy of the image data.
        type: str
        default: /var/lib/glance/images
      glance_reserved_gb:
        description: GiB that uploads leave free on that file system, which the database and the queue may share.
          By default a tenth of it, from 2 to 20.
        type: int
      glance_project_quota_gb:
        description: GiB of image data that a project may have. V(0) means no limit.
        type: int
        default: 500
      glance_rbd:
        description: An existing Ceph pool for new images.
        type: dict
        default: {}
        options:
          monitors:
            description: The monitors, each as C(HOST) or C(HOST:PORT).
            type: list
            elements: str
          pool:
            description: By default V(images).
            type: str
          user:
            description: Without C(client.). By default V(glance).
            type: str
          key:
            description: The user's key, as C(ceph auth get-key) prints it.
            type: str
            no_log: true
      glance_s3:
        description: An existing S3 bucket for new images.
        type: dict
        default: {}
        options:
          url:
            description: The service's URL.
            type: str
          bucket:
            description: The bucket.
            type: str
          region:
            description: Its region, if the service has regions.
            type: str
          access_key:
            description: The access key.
            type: str
            no_log: true
          secret_key:
            description: The secret key.
            type: str
            no_log: true
  validate:
    short_description: Only check the settings
    description: Changes nothing. The main entry point does this too.
    options: *options
