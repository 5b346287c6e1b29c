---
- name: Check the timers' settings
  ansible.builtin.assert:
    that:
      - "[nova_timers_backups_kept, nova_timers_archive_days, nova_timers_purge_days] | map('int') | min >= 0"
      - nova_timers_backup_schedule is match('[A-Za-z0-9*][A-Za-z0-9*:,./~_+ -]*\\Z')
    fail_msg: The numbers of nova_timers cannot be negative, and nova_timers_backup_schedule takes a time such as "*-*-* 02:00".
    quiet: true
