---
minor_changes:
  - stack, stack_info - new modules for Heat. An unchanged stack is left alone, check mode shows Heat's preview,
    and an update that replaces a resource or deletes data has to be allowed.
  - coe_cluster, coe_cluster_info, coe_cluster_template, coe_cluster_template_info - new modules for Magnum.
  - topology, topology_info - what a Heat stack has built is no longer reported as unmanaged, taken off by ``exact``
    or exported. The stack stands for it.
