---
# The stack of the OpenStack verification: what this cloud offers of it, in the form of _verify_round.
_verify_offered: >-
  {{ _verify_cloud.findings | selectattr('type', 'eq', 'kind') | selectattr('state', 'eq', 'offered')
     | map(attribute='name') | list }}
# Without routers a cloud has provider networks only, and often lets no project make one.
_verify_has_own_network: "{{ 'router' in _verify_offered and 'verify_network' not in _verify_given }}"
_verify_label: "{{ _verify_name }}-{{ _verify_suffix }}"
_verify_described:
  name: "{{ _verify_label }}"
  description: "Round {{ _verify_round }} of a verification"
_verify_server:
  name: "{{ _verify_label }}"
  image: "{{ verify_image }}"
  flavor: "{{ verify_flavor }}"
  metadata: {verification: "round {{ _verify_round }}"}
_verify_plugging: >-
  {{ {'network': verify_network} if 'verify_network' in _verify_given
     else {'network': _verify_label} if _verify_has_own_network else {} }}
# Another network may have no port security.
_verify_filtering: >-
  {{ {'security_groups': [_verify_label]} if _verify_has_own_network and 'security_group' in _verify_offered else {} }}
_verify_booting: "{{ {'terminate_volume': true} if _verify_template.boot_from_volume | default(false) else {} }}"
_verify_gateway: "{{ {'network': verify_external_network} if 'verify_external_network' in _verify_given else {} }}"
_verify_rule: {protocol: icmp, remote_ip_prefix: "192.0.2.{{ _verify_round }}/32"}

_verify_entries:
  - wanted: "{{ _verify_has_own_network }}"
    entry:
      network: "{{ _verify_described }}"
  - wanted: "{{ _verify_has_own_network }}"
    entry:
      subnet: "{{ _verify_described | combine({'network': _verify_label, 'cidr': '10.213.0.0/24'}) }}"
  - wanted: "{{ _verify_has_own_network }}"
    entry:
      router: "{{ _verify_described | combine({'interfaces': [_verify_label]}, _verify_gateway) }}"
  - wanted: "{{ 'security_group' in _verify_offered }}"
    entry:
      security_group: "{{ _verify_described | combine({'security_group_rules': [_verify_rule]}) }}"
  - wanted: true
    entry:
      server: >-
        {{ _verify_server | combine(_verify_plugging, _verify_filtering, _verify_booting, _verify_template, recursive=true)
           | combine({'name': _verify_label}) }}
  - wanted: "{{ 'volume' in _verify_offered }}"
    entry:
      volume: "{{ _verify_described | combine({'size': 1}) }}"
_verify_stack: "{{ _verify_entries | selectattr('wanted') | map(attribute='entry') | list }}"
