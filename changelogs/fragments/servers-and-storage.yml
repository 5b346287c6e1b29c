---
breaking_changes:
  - >-
    server - for servers built from this release on, changed ``userdata`` is a difference that needs ``allow_replace``.
    For the former behaviour, set ``ignore_changes: [userdata]``.
  - >-
    server - ``userdata`` that is a mapping or a list is refused, as it was sent in Python's notation. To upgrade, pass
    it through ``to_json``.
  - >-
    server, volume, machine and cluster pools - a newer image under the declared name is not a difference, on Nutanix
    too. For the former behaviour, set ``follow_image: true``.
  - >-
    server - deleting or replacing a server is refused if Nova would also delete a volume that is not its boot volume,
    or that a topology lists. Detach the volume first, or set ``terminate_volume: false``.
  - >-
    server - on a cloud with soft deletion, a run that replaces a server or needs its ports or volumes forces the
    deletion, so the server cannot be restored. If you may need it again, take a snapshot first.
  - >-
    server, openstack inventory - ``access_ipv4`` prefers the ``default_interface`` of ``clouds.yaml``, Nova's
    ``accessIPv4`` and an address on an external network to the first interface's address. To choose the interface
    yourself, set ``access: true`` on its nic.
  - >-
    server - a new server follows ``default_interface`` and ``nat_destination`` in the ``networks`` of ``clouds.yaml``,
    which were ignored. To choose otherwise, give ``network`` or ``nics``.
  - >-
    image - if no image of that name has the given ``checksum``, the task uploads a second image, where it used to fail.
    To replace the old image instead, set ``allow_replace: true``.
  - >-
    server - replacing a server that boots from an image first builds and deletes a trial copy, which needs a host with
    room for it. If the old server takes up the only room, as with a single GPU, delete it with ``state: absent`` first.
minor_changes:
  - >-
    server - ``volume_type`` sets and changes the type of the boot volume, a nic sets its port's options, and the result
    has ``private_v4``.
  - >-
    volume - ``backup`` restores a backup into a new volume. The metadata key ``src_backup_id``, which Cinder sets on a
    restore, is no longer compared, written or removed.
  - >-
    image - ``rotate`` uploads a new image under the name, and keeps the old one under a dated name.
  - >-
    image - ``checksum`` may be a SHA-256 or SHA-512, and selects among images of one name.
  - >-
    image - a replacement is offered to the projects that the old image was shared with.
  - >-
    image_info - a ``name`` that matches no image of the project is looked up among all images that the user can see.
  - >-
    image - ``volume`` has Cinder copy a volume to the image. A rerun continues a copy that was under way.
bugfixes:
  - >-
    server - ``terminate_volume: false`` keeps the boot volume when the server is deleted or replaced.
  - >-
    server - a server in a Nova cell that does not answer gives an error, and no longer counts as absent.
  - >-
    openstack inventory plugin - a Nova cell that does not answer gives an error, with or without ``server_filters``,
    and its hosts are no longer left out.
  - >-
    server - ``security_groups`` works beside an interface without port security.
  - >-
    server - ``flavor_ram`` skips flavors that cannot hold the image.
  - >-
    server - ``addresses`` in the result has the floating IP that the task has just attached.
  - >-
    server - an unknown zone, or a ``fixed_ip`` outside its subnets, is refused before any write.
  - >-
    server - a server that was made from the image of a volume-backed server is unchanged in the next run, and its root
    disk is not treated as a data volume.
  - >-
    volume - a volume that is made from the image of a volume-backed server is a copy of its snapshot, and no longer
    blank.
  - >-
    server, volume - a forced config drive, a zone that Cinder fell back on and a size that it rounded up are not
    differences.
  - >-
    server, volume - a running backup or migration delays a task only if it has something to change.
  - >-
    volume - for an existing volume, an ``availability_zone`` that Cinder lacks is unchecked, with a warning.
  - >-
    volume - a deletion that Cinder abandons fails at once.
  - >-
    compute_flavor_info - works where policy hides the extra specs.
  - >-
    image - an import that Glance converts is no longer replaced on every run, or deleted as corrupt.
  - >-
    image - a failed import ends the task at once on a Glance with a single store too, and a rerun no longer reports the
    earlier failure as its own.
  - >-
    image - a replacement skips an inherited property that Glance protects, with a warning.
  - >-
    image - an image that cannot be deleted because of its clones keeps ``is_protected``, and the error names the cause.
  - >-
    image - a member can name their own ``project`` with ``project_domain``.
  - >-
    image - a replacement no longer takes over the id of the old image's encryption key, which Glance deletes with that
    image.
