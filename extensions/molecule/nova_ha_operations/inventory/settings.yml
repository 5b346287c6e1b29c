---
all:
  vars:
    nova_ha_metrics_from: [10.77.1.21]
    # The secrets come before the checks that wipe hosts, and their journals with them.
    test_checks: [status, timers, metrics, backup, absence, maintain, secrets, replace, secrets, restore, secrets]
