---
galaxy_info:
  author: The plumbline.cloud maintainers
  description: Start systemd units, and refresh stale ones one host at a time
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Debian
      versions: [trixie]
  galaxy_tags: [cloud, openstack]
allow_duplicates: true
dependencies: []
