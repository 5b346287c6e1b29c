---
# Of those in step with the database's cluster, one with the fewest faults, such as missing images, and the most room.
_nova_backup_source: >-
  {%- set ranked = [] -%}
  {%- for host in ansible_play_hosts -%}
    {%- set found = hostvars[host]._nova_backup_found -%}
    {%- if found.health.database.synced | default(false) -%}
      {%- set room = (found.health.disks or [{'free': 0}]) | map(attribute='free') | min // 2**30 -%}
      {%- set _ = ranked.append([found.faults | length, -room, host]) -%}
    {%- endif -%}
  {%- endfor -%}
  {{ nova_backup_host or (ranked | min | last if ranked else '') }}
