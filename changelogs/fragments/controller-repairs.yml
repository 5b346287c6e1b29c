---
major_changes:
  - nova_controller_replace - a new playbook that replaces or removes a lost controller or hypervisor, and can force a start from the survivors.
  - nova_controller_maintain - a new playbook that updates and reboots one host at a time, after draining it or migrating its guests.
minor_changes:
  - nova_controller_ha - runs while a minority of the controllers is unreachable, once it has run with all of them, and names what it skips.
bugfixes:
  - nova_controller_ha - refuses a misspelt variable of a service, such as ``keystone_override``, which it used to ignore.
  - >-
    nova_controller_ha - refuses a controller that has been reinstalled, has a new address or has left the inventory, and points to
    ``nova_controller_replace``. The former member stayed in RabbitMQ's cluster, so that the next failure stopped the queue.
