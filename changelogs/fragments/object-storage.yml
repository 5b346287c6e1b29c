---
minor_changes:
  - object, object_container, object_containers_info - new modules for Swift, which also work in topologies, audits and exports.
