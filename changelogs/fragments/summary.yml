---
release_summary: >-
  This release has every module of openstack.cloud 2.6, saved plans, audits of what a topology file leaves out, and
  guards against losing data. The Nova controller now runs guests on OVN. Stacks, topology files and reports of 0.1.0
  are read as they are. To upgrade, read the breaking changes, run ``plumbline.cloud.plan`` on each topology, and then
  deploy it once to add the new marks.
