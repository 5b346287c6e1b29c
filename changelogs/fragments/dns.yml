---
minor_changes:
  - dns_zone, dns_zone_info, recordset - new modules for Designate, which also work in topologies, audits and exports.
bugfixes:
  - network, port - ``dns_domain`` is accepted without the final dot.
  - port - an export leaves out the ``dns_name`` that Nova gave to a server's port, with which a renamed server could not be built.
  - port - ``dns_domain`` is refused before any write on a cloud that has it only for networks.
