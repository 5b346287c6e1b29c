---
nova_timers_backup_schedule: "*-*-* 02:00"
nova_timers_backups_kept: 7
nova_timers_archive_days: 30
nova_timers_purge_days: 90
