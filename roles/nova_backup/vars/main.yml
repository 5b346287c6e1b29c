---
_nova_backup_source: >-
  {{ nova_backup_host
     or dict(ansible_play_hosts | zip(ansible_play_hosts | map('extract', hostvars, '_nova_backup_found'))) | plumbline.cloud.nova_ha_backup_source }}
