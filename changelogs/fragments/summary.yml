---
release_summary: >-
  This release has every module of openstack.cloud 2.6, saved plans, audits of what a topology file leaves out, and
  guards against losing data. The Nova controller runs guests on OVN, and has playbooks for its status, backups,
  restores, repairs and updates. Stacks, topology files and reports of 0.1.0 are read as they are. To upgrade, read the
  breaking changes, run ``plumbline.cloud.plan`` on each topology, and then deploy it once to add the new marks.
  Upgrading a Nova controller interrupts its APIs, and turns on timers that purge deleted rows.
known_issues:
  - >-
    The Nutanix modules are not yet verified on a real Prism Central. The playbook ``nutanix_verify`` verifies them on
    yours.
