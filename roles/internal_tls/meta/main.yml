---
galaxy_info:
  author: The plumbline.cloud maintainers
  description: Give each host a key and a certificate from the cloud's own authority
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Debian
      versions: [trixie]
  galaxy_tags: [cloud, openstack]
allow_duplicates: true
dependencies: []
