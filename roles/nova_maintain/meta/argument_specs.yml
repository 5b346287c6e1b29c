---
argument_specs:
  main:
    short_description: Take a host out of service, update it, reboot it if need be, and put it back
    description: Run it with C(serial) 1.
    options: &options
      nova_maintain_reboot:
        description: With V(always), a host without updates is rebooted too. With V(never), a reboot that is due is only reported.
        type: str
        choices: [if_needed, always, never]
        default: if_needed
      nova_maintain_drain_timeout:
        description: Seconds for a host's last requests, and for each migration.
        type: int
        default: 3600
      nova_maintain_timeout:
        description: Seconds for a reboot, and for a host to become healthy.
        type: int
        default: 1200
  survey:
    short_description: Find the hosts that are due, and refuse what would be an outage
    description: It changes no host. It fills the groups C(nova_maintain_interrupted) and C(nova_maintain_due).
    options: *options
