---
galaxy_info:
  author: The plumbline.cloud maintainers
  description: Admit only the given sources to some ports, and never touch SSH
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Debian
      versions: [trixie]
  galaxy_tags: [cloud, openstack]
dependencies: []
