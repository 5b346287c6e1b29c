---
bugfixes:
  - image - a rerun after a failed import from ``uri`` no longer takes the earlier failure for its own.
  - lb_listener - a replacement on the same port first builds a disabled trial on another port, so that a certificate
    which Octavia cannot read no longer costs the old listener.
  - lb_listener - one task can change ``client_ca_tls_container_ref`` and remove ``client_crl_container_ref``.
  - topology - a new load balancer with a pool that has ``tls_enabled`` no longer makes Octavia answer 500 at first.
  - port - one that is a load balancer's ``vip_port`` is no longer deleted or replaced under it.
