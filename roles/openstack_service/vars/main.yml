---
_openstack_service_library: /usr/local/lib/plumbline
_openstack_service_installation: "{{ openstack_service_packages | join(' ') }}"
_openstack_service_clients: "{{ nova_ha_layout | plumbline.cloud.nova_ha_clients(openstack_service_name, nova_ha_secrets) }}"
_openstack_service_unwanted: "{{ openstack_service_units | selectattr('wanted', 'defined') | rejectattr('wanted') | list }}"
_openstack_service_wanted: "{{ openstack_service_units | reject('in', _openstack_service_unwanted) | list }}"
_openstack_service_ports: "{{ nova_ha_layout.frontends | items2dict('name', 'port') }}"
_openstack_service_inputs:
  - "{{ openstack_service_config_file }}"
  - /var/lib/dpkg/info/python3-{{ openstack_service_name }}.list
  - "{{ _openstack_service_library }}/plumbline_launch.py"
  - "{{ _openstack_service_library }}/plumbline_queue.py"
  - "{{ _openstack_service_library }}/plumbline_wsgi.py"
  - /etc/plumbline/tls/host.pem
  - "{{ nova_ha_layout.ca_file }}"
  - "{{ nova_ha_layout.ca_files.database }}"
  - "{{ nova_ha_layout.ca_files.queue }}"
_openstack_service_unit_files: >-
  {%- set files = [] -%}
  {%- for unit in _openstack_service_wanted -%}
    {%- set _ = files.append({'path': '/etc/systemd/system/' ~ unit.name ~ '.service',
                              'content': lookup('ansible.builtin.template', 'unit.service.j2', template_vars={'unit': unit})}) -%}
  {%- endfor -%}
  {{ files }}
_openstack_service_running: >-
  {%- set units, inputs = [], _openstack_service_inputs | select | list -%}
  {%- for unit in _openstack_service_wanted -%}
    {%- set _ = units.append({'name': unit.name, 'files': inputs + unit.files | default([]), 'idle': unit.idle | default(none),
                              'listens_at': '127.0.0.1:' ~ _openstack_service_ports[unit.name] if unit.wsgi is defined else none}) -%}
  {%- endfor -%}
  {{ units }}
