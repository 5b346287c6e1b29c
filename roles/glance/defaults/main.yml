---
glance_overrides: {}
glance_image_directory: /var/lib/glance/images
glance_reserved_gb: null
glance_project_quota_gb: 500
glance_rbd: {}
glance_s3: {}
