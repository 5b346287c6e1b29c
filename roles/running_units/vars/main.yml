---
_running_units_names: "{{ running_units_wanted | map(attribute='name') | join(', ') }}"
_running_units_stale_hosts: >-
  {{ ansible_play_hosts | map('extract', hostvars) | selectattr('_running_units_found', 'defined')
     | selectattr('_running_units_found.stale') | map(attribute='inventory_hostname') | list }}
