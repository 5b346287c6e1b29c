---
galaxy_info:
  author: The plumbline.cloud maintainers
  description: An OpenStack project with its groups, roles, quotas, network and application credentials.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  galaxy_tags: [cloud, openstack]
dependencies: []
