---
bugfixes:
  - A service that the catalog lists under several types, and not in the chosen region, counts as missing and causes no crash.
  - volume - an ``availability_zone`` that Cinder lacks is unchecked for an existing volume, with a warning.
  - quota - the warning about a limit that Neutron does not keep names the missing extension.
  - port - a refused deletion names the server, router or load balancer that holds the port.
  - server - a configuration drive that the cloud forces causes no warning.
  - migrate - a task whose ``userdata`` is a mapping or a list stays, and the report says why.
  - verify - a slip in the region or the scope is told once, and ``verify_external_network`` is refused without a router.
  - The playbooks refuse ``-e region_name`` and ``-e region`` if no variable uses them, and point to ``topology_region``.
