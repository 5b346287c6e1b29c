---
DOCUMENTATION:
  name: nova_ha_layout
  short_description: Check a control plane's settings and work out its addresses
  version_added: 0.1.0
  author:
    - The plumbline.cloud maintainers
  description:
    - Serves the role C(plumbline.cloud.nova_ha). Fails with a message that names what is wrong.
  options:
    _input:
      description: The role's variables without their prefix.
      type: dict
      required: true
    controllers:
      description: Each controller's name and its fact C(cluster_host), which is empty if the host could not be reached.
      type: dict
      required: true
    computes:
      description: The same for each hypervisor that is no controller.
      type: dict
      required: true

EXAMPLES: |
  - name: Check a control plane's settings and work out its addresses
    ansible.builtin.set_fact:
      result: "{{ settings | plumbline.cloud.nova_ha_layout(controllers=facts_by_host, computes={}) }}"
    no_log: true

RETURN:
  _value:
    description: Addresses, URLs and the relations to deploy. It holds no secret.
    type: dict
