---
galaxy_info:
  author: The plumbline.cloud maintainers
  description: Have a Nova control plane forget lost controllers and hypervisors
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Debian
      versions: [trixie]
  galaxy_tags: [cloud, openstack]
dependencies: [plumbline.cloud.nova_ha]
