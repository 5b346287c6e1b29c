---
# The role nova_ha reads it too.
_nova_replace_named: "{{ (nova_replace_hosts.split(',') if nova_replace_hosts is string else nova_replace_hosts) | map('trim') | select | list }}"
_nova_replace_addresses: "{{ nova_ha_layout.lost.values() | map(attribute='addresses.internal') | list }}"
_nova_replace_is_survivor: "{{ inventory_hostname in nova_ha_layout.survivors }}"
_nova_replace_gone: "{{ _nova_replace_named | reject('in', ansible_play_hosts) | list }}"
_nova_replace_recorded: "{{ nova_ha_layout.roster.controllers | combine(nova_ha_layout.lost) }}"
# Hypervisors that have left the inventory, or misspelt names. Only Nova can tell which.
_nova_replace_unlisted: "{{ _nova_replace_gone | reject('in', _nova_replace_recorded) | reject('in', nova_ha_layout.roster.former) | list }}"
# Any host that is gone may have been one.
_nova_replace_hypervisors: >-
  {%- set found = [] -%}
  {%- for name in _nova_replace_gone -%}
    {%- set _ = found.append({'name': _nova_replace_recorded[name].nodename | default(name), 'controller': name not in _nova_replace_unlisted}) -%}
  {%- endfor -%}
  {{ found + ansible_play_hosts | map('extract', hostvars) | map(attribute='_nova_replace_reinstalled', default={}) | select | list }}
# Those that every controller lacks after the deployment. Only a forced run asks, as any other would have been refused.
_nova_replace_lost_images: >-
  {{ nova_ha_layout.present | map('extract', hostvars, '_nova_replace_deployed') | map(attribute='health.images.missing', default=[])
     | list | plumbline.cloud.nova_ha_lost_images }}
