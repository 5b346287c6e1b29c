---
major_changes:
  - The playbook ``nova_controller_status`` prints the cloud's state, writes it as JSON, and fails when the next failure would be an outage.
  - The playbooks ``nova_controller_backup`` and ``nova_controller_restore`` save the databases, keys and images, and bring them back.
minor_changes:
  - nova_controller_ha - each controller copies the databases every day, and keeps seven copies in ``/var/backups/plumbline``.
  - nova_controller_ha - ``nova_ha_metrics_from`` turns on Prometheus endpoints for HAProxy, the database and the queue.
breaking_changes:
  - >-
    nova_controller_ha - timers archive Nova's deleted rows after 30 days, and purge them and Glance's after 90. To keep them for ever,
    as for billing, set ``nova_timers_archive_days`` and ``nova_timers_purge_days`` to 0 before the run.
