---
argument_specs:
  main:
    short_description: Print the state of a Nova control plane, and fail if the next failure would be an outage
    description: Run it on the controllers and hypervisors in one play. Of their settings it needs only C(nova_ha_vips).
    options:
      nova_status_file:
        description: Where to write the report as JSON. If empty, nowhere.
        type: str
        default: nova-status.json
      nova_status_backup_days:
        description: The age in days from which the newest backup, or the newest copy of the databases, is a problem. 0 means never.
        type: int
        default: 8
      nova_status_fail_on:
        description: The mildest status that fails the run.
        type: str
        choices: [degraded, at_risk, outage, never]
        default: at_risk
  read:
    short_description: Only register the report as C(nova_status_report)
    description: It prints and writes nothing, and no status fails it.
    options: {}
