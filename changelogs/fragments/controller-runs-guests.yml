---
major_changes:
  - >-
    nova_controller_ha - deploys OVN, so servers get tenant and provider networks, DHCP, security groups, metadata, routers with
    highly available gateways, and floating IPs. Resize, cold migration and live migration work.
  - nova_controller_ha - every controller keeps a copy of every image. ``glance_rbd`` and ``glance_s3`` name an existing store instead.
  - nova_controller_ha - the backends, the database, the queue, OVN and migrations use TLS, and a firewall guards the internal ports.
breaking_changes:
  - >-
    nova_controller_ha - the first run on a cloud of the last release interrupts the APIs until it ends, as the database, the queue and
    the backends change to TLS. Guests keep running, and data and tokens are kept. To upgrade, dump the databases, and run the
    playbook on all hosts, without ``--limit``, with the same inventory and secrets. An image has its copies once
    ``/run/glance-replicas/status.json`` lists nothing as missing, and each controller needs room for all images.
  - >-
    nova_controller_ha - the controllers must be able to ping each other, in the public network too. If you filter traffic between the
    hosts, first open the ports in the manual's table. ``nova_controller_hosts`` does that for its hosts.
  - >-
    nova_controller_ha - backends listen on loopback, and over TLS on their port plus 10000. Clients of your own need TLS with
    ``/etc/plumbline/tls/ca.pem`` for those, the database and the queue, and their addresses in ``nova_ha_firewall_trusted``.
  - >-
    nova_controller_ha - existing networks and routers move to OVN, and VXLAN networks become Geneve ones with an MTU of 1442. If you
    deployed Neutron agents yourself, set ``nova_ha_network_backend`` to ``agents`` before the run, which otherwise refuses hosts that have them.
  - >-
    glance - ``web-download`` is off, a project may have 500 GiB of images, and uploads leave 2 to 20 GiB free. See ``glance_overrides``,
    ``glance_project_quota_gb`` and ``glance_reserved_gb``.
  - nova_compute - the role replaces ``/etc/libvirt/libvirtd.conf``, and needs any certificates of your own out of ``/etc/pki/libvirt`` and ``/etc/pki/qemu``.
  - >-
    The helper roles ``debian_packages``, ``cluster_members`` and ``unit_state`` are gone. Use the modules ``debian_packages``,
    ``cluster_member_info`` and ``systemd_units``, or the role ``running_units``.
minor_changes:
  - nova_controller_ha - ``nova_ha_dns_servers`` names the resolvers for guests.
  - nova_controller_ha - the roles work through modules with check mode and diffs, which also return the state of each cluster.
  - nova_controller_ha - failover is quicker, HAProxy keeps an access log, and hosts get a time daemon and have their clocks compared.
  - nova_controller_ha - ``ca`` under ``nova_ha_existing.database`` or ``nova_ha_existing.queue`` turns on TLS to it.
  - nova_compute - a controller that is a hypervisor too reserves memory for its services, and hypervisors restart together after the first.
security_fixes:
  - nova_controller - the console proxy no longer logs the tokens that open consoles.
  - nova_controller_ha - a few slow clients can no longer occupy all of Keystone's workers. See ``buffer_requests`` in ``virtual_ip_services``.
  - keystone - tokens are no longer kept in memcached, where every hypervisor could read them, and a stalled cache no longer loses a revocation.
  - keystone - token keys change every day.
  - glance - a project's member can no longer fetch from the controllers' networks, or fill the disk of the database and the queue.
bugfixes:
  - rabbitmq - the cluster no longer stays split after a partition of 10 to 20 s.
  - nova_compute - a restart waits for the builds, snapshots and migrations that are under way.
  - virtual_ip - a network that fails for all members no longer takes the virtual IPs of the other networks down.
  - glance - an image is no longer out of reach, or stranded, because of the controller that took its upload.
  - virtual_ip - a member that loses its internal network no longer claims the public address.
  - keystone - another ``keystone_credentials`` is refused, where it made all stored credentials unreadable.
  - nova_controller_ha - application credentials with access rules work.
  - nova_controller_ha - schema migrations are no longer cut after 120 s, nor uploads by a restart.
  - nova_controller_ha - a run ends only when every hypervisor reports, so a server that is booted at once finds one.
  - nova_controller_ha - Nova takes no URL of ours from a cached catalog, which could name the scheme from before TLS.
  - nova_controller_ha - a restart leaves no queues behind, and a hypervisor with a newer Debian than the controllers is refused.
