---
galaxy_info:
  author: The plumbline.cloud maintainers
  description: Tell how many more failures a Nova control plane can take
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Debian
      versions: [trixie]
  galaxy_tags: [cloud, openstack]
dependencies: []
