---
DOCUMENTATION:
  name: nova_ha_backup_source
  short_description: Choose the controller that takes a backup
  version_added: 0.2.0
  author:
    - The plumbline.cloud maintainers
  description:
    - Serves the role C(plumbline.cloud.nova_backup).
  options:
    _input:
      description: Each controller's name, and its registered result of M(plumbline.cloud.nova_health_info).
      type: dict
      required: true

EXAMPLES: |
  - name: Show the choice
    ansible.builtin.debug:
      msg: "{{ {'ctl1': found} | plumbline.cloud.nova_ha_backup_source }}"

RETURN:
  _value:
    description: Of those whose database is in step, the one with the fewest faults and then the most room. Empty if there is none.
    type: str
