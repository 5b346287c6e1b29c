---
DOCUMENTATION:
  name: nova_ha_clients
  short_description: Give the settings with which a service reaches its relations
  version_added: 0.1.0
  author:
    - The plumbline.cloud maintainers
  description:
    - Serves the control plane's roles. Passwords are quoted for the URLs that hold them.
  options:
    _input:
      description: The result of P(plumbline.cloud.nova_ha_layout#filter).
      type: dict
      required: true
    service:
      description: V(nova), V(keystone), V(placement), V(glance) or V(neutron).
      type: str
      required: true
    secrets:
      description: The value of C(nova_ha_secrets).
      type: dict
      required: true
    host:
      description: The host's name in the inventory. A controller caches tokens in its own memcached.
      type: str

EXAMPLES: |
  - name: Give the settings with which a service reaches its relations
    ansible.builtin.set_fact:
      result: "{{ nova_ha_layout | plumbline.cloud.nova_ha_clients(service='nova', secrets=nova_ha_secrets) }}"
    no_log: true

RETURN:
  _value:
    description: Sections for the service's configuration file, with secrets.
    type: dict
