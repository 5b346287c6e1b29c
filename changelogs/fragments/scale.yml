---
minor_changes:
  - topology - ``return_resources=false`` leaves ``resources`` and ``outputs`` empty, which saves Ansible seconds on thousands of entries.
    The ``audit`` playbook sets it.
  - topology - the time and memory of a plan grow in step with its entries, also where thousands share one group, pool or network.
bugfixes:
  - subnets_info - an admin's call no longer sends a request for the network of each other project's subnet.
  - server_info and the inventory - with ``all_projects``, the requests no longer grow with the number of projects.
  - The playbooks refuse a topology whose YAML aliases stand for more than 1,000,000 values before Ansible writes them out.
