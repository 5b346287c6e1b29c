---
DOCUMENTATION:
  name: nova_ha_replacement
  short_description: Decide how a control plane goes on without its lost controllers
  version_added: 0.2.0
  author:
    - The plumbline.cloud maintainers
  description:
    - Serves the role C(plumbline.cloud.nova_replace). Fails if a lost controller shows signs of life, or if data may be lost without O(force).
  options:
    _input:
      description: The fact C(nova_ha_layout).
      type: dict
      required: true
    healths:
      description: Each surviving controller's name, and its C(health) from M(plumbline.cloud.nova_health_info).
      type: dict
      required: true
    force:
      description: Whether to accept losses.
      type: bool
      required: true

EXAMPLES: |
  - name: Decide how to go on
    ansible.builtin.set_fact:
      plan: "{{ nova_ha_layout | plumbline.cloud.nova_ha_replacement(healths=health_by_host, force=false) }}"

RETURN:
  _value:
    description: The plan. With no controller lost, it names no host and starts nothing anew.
    type: dict
    contains:
      serves:
        description: Whether the APIs can be used before the hosts are deployed.
        type: bool
      starts_database:
        description: Whether the database has to start anew.
        type: bool
      queue_host:
        description: The survivor that has RabbitMQ forget the lost members, or null.
        type: str
      empties_queue:
        description: Whether RabbitMQ has to start anew, without its data.
        type: bool
      ovn_host:
        description: The survivor that has OVN forget the lost members, or null.
        type: str
      ovn_founder:
        description: The survivor on which OVN has to start anew, or null.
        type: str
      losses:
        description: What may be lost, in words.
        type: list
        elements: str
