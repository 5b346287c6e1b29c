---
minor_changes:
  - >-
    baremetal_node, baremetal_node_info, baremetal_node_action, baremetal_inspect, baremetal_port, baremetal_port_info,
    baremetal_port_group, baremetal_deploy_template - new modules for Ironic, with or without Keystone.
  - >-
    share, share_access, share_network, share_type and their ``_info`` modules - new modules for Manila. The first three
    are also part of audits and exports.
  - project - a project that owns or leases a bare-metal node is not deleted.
  - network, subnet - one that a share network uses is not deleted.
