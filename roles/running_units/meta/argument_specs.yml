---
argument_specs:
  main:
    short_description: Start systemd units, and refresh stale ones one host at a time
    description: A failure ends the run before the next host's turn.
    options:
      running_units_wanted:
        description: The O(plumbline.cloud.systemd_units#module:units).
        type: list
        elements: dict
        required: true
      running_units_absent:
        description: Units to stop and remove.
        type: list
        elements: str
        default: []
      running_units_balanced:
        description: The services of the role C(plumbline.cloud.virtual_ip) from which a host is drained for its turn.
        type: list
        elements: str
        default: []
      running_units_balancers:
        description: The hosts whose HAProxies balance those services.
        type: list
        elements: str
        default: []
      running_units_awaited:
        description: Hosts that are down, and without which a restart of these units would cost their cluster its majority.
          While there is one, stale units are only reported.
        type: list
        elements: str
        default: []
      running_units_in_turn:
        description: If false, one host goes first and all the others follow together.
        type: bool
        default: true
      running_units_timeout:
        description: Seconds that a unit may take to become ready, and a host to pass HAProxy's checks.
        type: int
        default: 600
      running_units_idle_timeout:
        description: Seconds that a drained host's last requests may take.
        type: int
        default: 3600
