---
DOCUMENTATION:
  name: nova_ha_firewall
  short_description: List who may connect to each internal port of a control plane's host
  version_added: 0.2.0
  author:
    - The plumbline.cloud maintainers
  description:
    - Serves the role C(plumbline.cloud.nova_host).
  options:
    _input:
      description: The result of P(plumbline.cloud.nova_ha_layout#filter).
      type: dict
      required: true
    host:
      description: The host's name in the inventory.
      type: str
      required: true

EXAMPLES: |
  - name: Show this host's rules
    ansible.builtin.debug:
      msg: "{{ nova_ha_layout | plumbline.cloud.nova_ha_firewall(inventory_hostname) }}"

RETURN:
  _value:
    description: Rules for the role C(plumbline.cloud.firewall).
    type: list
    elements: dict
