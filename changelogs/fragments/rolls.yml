---
minor_changes:
  - >-
    machine_pool - ``lb_pools`` keeps the machines in pools of load balancers. A roll waits until a new machine is healthy
    and drains an old one before deleting it, and scaling down drains first. ``drain_time`` and ``wait_for_health`` steer
    this.
  - machine_pool - a roll can move a pool to a new network in the run that prunes the old one.
bugfixes:
  - >-
    machine_pool - a resumed roll deletes the machine that already has its successor, so a pool without ``replicas`` keeps
    its count through a second interruption.
