---
galaxy_info:
  author: The plumbline.cloud maintainers
  description: Fetch a checked backup of a Nova control plane
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Debian
      versions: [trixie]
  galaxy_tags: [cloud, openstack]
dependencies: []
