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
  await:
    short_description: Wait until hosts have no fault, and name those that remain
    description: It changes nothing.
    options:
      nova_status_awaited:
        description: The hosts.
        type: list
        elements: str
        required: true
      nova_status_members:
        description: The O(plumbline.cloud.nova_health_info#module:members).
        type: int
        default: 0
      nova_status_leaving:
        description: The O(plumbline.cloud.nova_health_info#module:leaving).
        type: str
        default: ""
      nova_status_await_images:
        description: Whether to wait for copies of images too.
        type: bool
        default: true
      nova_status_await_timeout:
        description: Seconds to wait for each host.
        type: int
        default: 600
