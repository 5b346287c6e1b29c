---
minor_changes:
  - nova_ha - ``nova_ha_existing.keystone.user_suffix`` gives a region users of its own in a shared Keystone.
  - virtual_ip - ``backend_limits`` queues requests in HAProxy, and ``virtual_ip_tls_verify`` checks the certificate's chain.
bugfixes:
  - galera - a member whose data the role refused to overwrite no longer joins, and loses it, at its next start.
  - galera - a member that refuses root's login is no longer taken for a stopped one.
  - nova_controller_ha - a busy API no longer fails its health check, which turned a backlog into 503 errors.
  - nova_controller_ha - check mode goes on past a login that needs a password or address which it has not applied.
  - nova_controller_ha - clients follow a changed port of the database, its router, the queue or memcached.
  - >-
    nova_controller_ha - input that broke a cloud is refused before any change. That is a new network for a running
    cluster, an untrusted certificate or a malformed package origin.
  - nova_controller_ha - a run that would take over another cloud's user or endpoints in an existing Keystone is refused.
  - nova_controller_hosts - spaces around a network or a virtual IP and a repeated virtual IP are accepted, as in ``nova_controller_ha``.
  - nova_compute - Nova reaches libvirt on a new host, and a hypervisor that never registers is named.
  - nova_compute - check mode works for a controller that is about to become a hypervisor too.
  - unit_state - a restart that fails on one host is not repeated on the others.
  - nova_compute - servers start when the console protocol is ``spice``, for which QEMU lacked a package.
  - nova_controller, nova_compute - an override is refused if its option's own type refuses the value.
  - virtual_ip - Pacemaker starts on networks whose second number is not 0.
  - virtual_ip - the last working backend is not drained, and the managers wait for each other as they restart.
