---
argument_specs:
  main:
    short_description: Find the systemd units that are stopped or run with older files
    description:
      - Find the systemd units that are stopped or run with older files.
      - The role's README has the details.
    options:
      unit_state_units: &units
        description: Each unit's name, with the list of files it reads when it starts.
        type: dict
        required: true
  apply:
    short_description: Enable and start units, and refresh the stale ones one host at a time
    description:
      - Enable and start units, and refresh the stale ones one host at a time.
      - The role's README has the details.
    options:
      unit_state_units: *units
      unit_state_refresh:
        description: How a stale unit takes up its files. For V(reloaded), its C(ExecReload) must end by touching C(/run/UNIT.reloaded).
        type: str
        choices: [restarted, reloaded]
        default: restarted
      unit_state_settle:
        description: A shell command that ends once the refreshed unit can stand in for that of the next host.
        type: str
        default: "true"
