---
_nova_host_is_controller: "{{ inventory_hostname in nova_ha_controllers }}"
_nova_host_clock_tolerance: 5
# Each file of authorities with its text, or null where it is not in use.
_nova_host_authorities:
  /etc/ssl/plumbline-ca.pem: "{{ nova_ha_tls.ca | default(none) }}"
  /etc/plumbline/tls/database-ca.pem: "{{ nova_ha_layout.existing.database.ca | default(none) }}"
  /etc/plumbline/tls/queue-ca.pem: "{{ nova_ha_layout.existing.queue.ca | default(none) }}"
_nova_host_files: >-
  {%- set files = [] -%}
  {%- for name in ['plumbline_launch.py', 'plumbline_queue.py', 'plumbline_wsgi.py'] -%}
    {%- set _ = files.append({'path': '/usr/local/lib/plumbline/' ~ name, 'content': lookup('ansible.builtin.file', name, rstrip=false)}) -%}
  {%- endfor -%}
  {%- for path, text in _nova_host_authorities.items() if text -%}
    {%- set _ = files.append({'path': path, 'content': text | regex_replace('[\ufeff\r]', '') ~ '\n'}) -%}
  {%- endfor -%}
  {%- if _nova_host_is_controller -%}
    {%- set _ = files.append({'path': '/etc/plumbline/controllers.json', 'content': nova_ha_layout.roster | to_nice_json ~ '\n'}) -%}
  {%- endif -%}
  {{ files }}
