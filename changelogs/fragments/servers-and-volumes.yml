---
breaking_changes:
  - server - ``userdata`` that is a mapping or a list is refused, as it was sent in Python's notation. Pass it through ``to_json``.
  - server - where Nova only hides a deleted server for a while, a run that replaces it or needs its ports or volumes
    forces the deletion, so the server cannot be restored.
  - server and the openstack inventory - ``access_ipv4`` prefers Nova's ``accessIPv4`` and an address on an external network
    to that of the first interface. ``access`` on a nic still chooses the interface.
minor_changes:
  - server - ``volume_type`` sets and changes the type of the boot volume.
  - server - ``default_interface``, ``nat_destination`` and ``routes_externally`` in the ``networks`` of ``clouds.yaml`` are
    honoured, and the result has ``private_v4``.
  - quota - ``gigabytes_types``, ``volumes_types`` and ``snapshots_types`` limit single volume types.
bugfixes:
  - volume - one that is made from the image of a server that boots from a volume is a copy of its snapshot, and no longer blank.
  - server - one that is made from such an image is unchanged in the next run, and its root disk is not taken for a data volume.
  - server and volume - a forced config drive, a zone that Cinder fell back on and a size that it rounded up are no difference.
  - server and volume - a running backup or migration holds up only a task that has something to change.
  - server - ``security_groups`` works beside an interface without port security.
  - server - ``flavor_ram`` passes over flavors that cannot hold the image.
  - server - ``addresses`` in the result has the floating IP that the task has just attached.
  - server - an unknown zone, or a ``fixed_ip`` outside its subnets, is refused before any write.
  - server - one in a cell that Nova cannot reach gives an error that says so, and never counts as absent.
  - volume - a deletion that Cinder gives up fails at once, and no refusal of a replacement advises deleting a snapshot.
  - compute_flavor_info - works where policy hides the extra specs.
  - topology - one run moves a volume from one server's ``volumes`` to another's, or replaces a volume that a server lists.
