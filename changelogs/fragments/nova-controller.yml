---
major_changes:
  - >-
    nova_controller_ha - deploys OVN, so servers get tenant and provider networks, DHCP, security groups, metadata,
    routers with highly available gateways, and floating IPs. Resize, cold migration and live migration work.
  - >-
    nova_controller_ha - every controller keeps a copy of every image. ``glance_rbd`` and ``glance_s3`` name an existing
    store instead.
  - >-
    nova_controller_ha - the backends, the database, the queue, OVN and migrations use TLS, and a firewall guards the
    internal ports.
  - >-
    nova_controller_replace - a new playbook that replaces or removes a lost controller or hypervisor, and can force a
    start from the survivors.
  - >-
    nova_controller_maintain - a new playbook that updates and reboots one host at a time, after draining it or
    migrating its guests.
  - >-
    nova_controller_status - a new playbook that prints the cloud's state, writes it as JSON, and fails when the next
    failure would be an outage.
  - >-
    nova_controller_backup, nova_controller_restore - new playbooks that save the databases, keys and images, and bring
    them back.
breaking_changes:
  - >-
    nova_controller_ha - the first run on a cloud from 0.1.0 interrupts the APIs until it ends, as the database, the
    queue and the backends change to TLS. Guests keep running, and data and tokens are kept. To upgrade, dump the
    databases, and run the playbook on all hosts, without ``--limit``, with the same inventory and secrets. Each
    controller needs room for all images, which are fully copied once ``/run/glance-replicas/status.json`` lists nothing
    as missing.
  - >-
    nova_controller_ha - the controllers must be able to ping each other, in the public network too. If you filter
    traffic between the hosts, first open the ports in the manual's table. ``nova_controller_hosts`` does that for its
    hosts.
  - >-
    nova_controller_ha - backends listen on loopback, and over TLS on their port plus 10000. To upgrade your own clients
    of the backends, the database or the queue, turn on TLS with ``/etc/plumbline/tls/ca.pem``, and add their addresses
    to ``nova_ha_firewall_trusted``. ``nova_ha_firewall: false`` turns the firewall off.
  - >-
    nova_controller_ha - existing networks and routers move to OVN, and VXLAN networks become Geneve ones with an MTU of
    1442. ``neutron_serves_agents`` is now off with OVN. If you deployed Neutron agents yourself, set
    ``nova_ha_network_backend: agents`` before the run, which otherwise refuses hosts that have them.
  - >-
    nova_controller_ha - hosts without a time daemon get systemd-timesyncd, and clocks that differ by more than five
    seconds end the run. If the hosts cannot reach Debian's time servers, set ``nova_ha_time_servers``.
  - >-
    nova_controller_ha - a hypervisor with a newer Debian than the controllers is refused. Give it the controllers'
    release.
  - >-
    nova_controller_hosts - ``topology_region`` and ``topology_project`` apply, where they were ignored. To upgrade,
    unset them if your hosts were built in the cloud's own region and project.
  - >-
    galera, database_router - a silent member is dropped after 2 s instead of 3 s, and its sessions after 2 s instead of
    4 s. On a slow network, set ``galera_suspect_seconds: 3`` and ``database_router_silence_seconds: 4``.
  - >-
    rabbitmq - a member pauses only if it reaches no other, and a split cluster heals itself. For the former behaviour,
    set ``cluster_partition_handling: pause_minority`` in ``rabbitmq_settings``.
  - >-
    glance - ``web-download`` is off, a project may have 500 GiB of images, and uploads leave 2 to 20 GiB free. To
    change these, set ``glance_overrides``, ``glance_project_quota_gb`` and ``glance_reserved_gb``.
  - >-
    nova_compute - the role replaces ``/etc/libvirt/libvirtd.conf``. Before the run, save your changes to that file, and
    move your own certificates out of ``/etc/pki/libvirt`` and ``/etc/pki/qemu``.
  - >-
    nova_compute - a controller that is also a hypervisor reserves 3072 MiB for its services, and 1536 MiB more for each
    worker. For Nova's own default, set ``nova_compute_reserved_memory_mb: 512``.
  - >-
    nova_controller_ha - timers archive Nova's deleted rows after 30 days, and purge them and Glance's after 90. To keep
    them forever, as for billing, set ``nova_timers_archive_days`` and ``nova_timers_purge_days`` to 0 before the run.
  - >-
    nova_controller_ha - a misspelt variable of a service, such as ``keystone_override``, is an error, where it was
    ignored. To upgrade, correct or remove it.
  - >-
    nova_controller_ha - a controller that has been reinstalled, has a new address or has left the inventory is refused.
    The former member used to stay in RabbitMQ's cluster, so that the next failure stopped the queue. To replace or
    remove a controller, run ``nova_controller_replace``.
  - >-
    nova_controller_ha - each controller copies the databases every day, and keeps seven copies in
    ``/var/backups/plumbline``. Make room for them, or set ``nova_timers_backups_kept: 0``.
  - >-
    nova_controller_ha - a service's database query times out after 55 s instead of 120 s. There is no setting for
    this, so filter or page any listing that takes longer.
  - >-
    keystone - a changed ``keystone_credentials`` is refused, as it made all stored credentials unreadable. Keep the
    secret with which the cloud was deployed.
removed_features:
  - >-
    The helper roles ``debian_packages``, ``cluster_members`` and ``unit_state``, and the entry point ``host`` of
    ``openstack_service``, are gone. To upgrade, use the modules ``debian_packages``, ``cluster_member_info`` and
    ``systemd_units``, or the roles ``running_units`` and ``nova_host``.
minor_changes:
  - >-
    nova_controller_ha - ``nova_ha_dns_servers`` names the resolvers for guests.
  - >-
    nova_controller_ha - the roles work through modules with check mode and diffs, which also return the state of each
    cluster.
  - >-
    nova_controller_ha - HAProxy keeps an access log, and hypervisors restart together after the first.
  - >-
    nova_controller_ha - ``ca`` under ``nova_ha_existing.database`` or ``nova_ha_existing.queue`` turns on TLS to it.
  - >-
    nova_controller_ha - runs while a minority of the controllers is unreachable, once it has run with all of them, and
    names what it skips.
  - >-
    nova_controller_ha - ``nova_ha_metrics_from`` turns on Prometheus endpoints for HAProxy, the database and the queue.
security_fixes:
  - >-
    nova_controller - the console proxy no longer logs the tokens that open consoles.
  - >-
    nova_controller_ha - a few slow clients can no longer occupy all of Keystone's workers. See ``buffer_requests`` in
    ``virtual_ip_services``.
  - >-
    keystone - tokens are no longer kept in memcached, where every hypervisor could read them, and a stalled cache no
    longer loses a revocation.
  - >-
    keystone - token keys change every day.
  - >-
    glance - a project's member can no longer fetch from the controllers' networks, or fill the disk of the database and
    the queue.
bugfixes:
  - >-
    rabbitmq - the cluster no longer stays split after a partition of 10 to 20 s.
  - >-
    nova_compute - a restart waits for the builds, snapshots and migrations that are under way.
  - >-
    virtual_ip - a network that fails for all members no longer takes the virtual IPs of the other networks down.
  - >-
    nova_controller_ha - application credentials with access rules work.
  - >-
    nova_controller_ha - a run ends only when every hypervisor reports, so a server that is booted at once finds one.
  - >-
    nova_controller_ha - after TLS is turned on, Nova no longer uses the former URLs from a cached catalog.
  - >-
    nova_controller_ha - a restart leaves no unused queues behind in RabbitMQ.
  - >-
    virtual_ip - a member that loses its internal network no longer claims the public address.
  - >-
    nova_controller_ha - schema migrations are no longer cut off after 120 s, and a restart waits up to an hour for
    uploads.
