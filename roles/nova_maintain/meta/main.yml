---
galaxy_info:
  author: The plumbline.cloud maintainers
  description: Update and reboot the hosts of a Nova cloud, one at a time
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Debian
      versions: [trixie]
  galaxy_tags: [cloud, openstack]
dependencies: [plumbline.cloud.nova_ha]
