---
argument_specs:
  main:
    short_description: Fetch a checked backup of the databases, keys and images
    description: Run it on the controllers in one play. It needs no secrets, and goes on without hosts that are unreachable.
    options:
      nova_backup_dir:
        description: The directory of all backups, on the machine that runs Ansible.
        type: path
        default: ~/nova-backups
      nova_backup_host:
        description: The controller to take it from. By default the healthiest.
        type: str
        default: ""
      nova_backup_copy:
        description: The name of a copy in C(/var/backups/plumbline) on O(nova_backup_host), to fetch in place of a new backup.
        type: str
        default: ""
