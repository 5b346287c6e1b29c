---
argument_specs:
  main:
    short_description: Copy the databases every day, and archive and purge deleted rows
    description: The shared settings are those of the role C(plumbline.cloud.nova_ha).
    options: &options
      nova_timers_backup_schedule:
        description: When each controller copies the databases and keys, as systemd's C(OnCalendar). Each adds up to half an hour.
        type: str
        default: "*-*-* 02:00"
      nova_timers_backups_kept:
        description: How many of those copies each controller keeps. With 0 it makes none, and removes none.
        type: int
        default: 7
      nova_timers_archive_days:
        description: The days after its deletion at which Nova moves a row to its archive. 0 means never.
        type: int
        default: 30
      nova_timers_purge_days:
        description: The days after its deletion at which a row leaves Nova's archive or Glance's tables for good. 0 means never.
        type: int
        default: 90
  validate:
    short_description: Only check the settings
    description: It changes nothing.
    options: *options
