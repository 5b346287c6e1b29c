---
major_changes:
  - >-
    All 106 modules of openstack.cloud 2.6.0 are now here. The new modules cover Designate, Swift, Barbican, Manila,
    Heat, Magnum and Ironic, further parts of Keystone, Neutron, Cinder, Glance, Nova and Octavia, and with ``resource``
    and ``resources`` any type that openstacksdk knows. Most of them also work in topologies, audits and exports.
minor_changes:
  - >-
    object - a topology refuses to create an object whose entry has no content, as in an export. For an empty object,
    write ``data: ""``.
  - >-
    stack - the plan and the data check count a member that a resource group's ``removal_policies`` name by id, which
    Heat's own preview overlooks.
