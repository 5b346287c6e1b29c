---
DOCUMENTATION:
  name: nova_ha_lost_images
  short_description: List the images of which no controller has a copy
  version_added: 0.2.0
  author:
    - The plumbline.cloud maintainers
  description:
    - Serves the role C(plumbline.cloud.nova_replace).
  options:
    _input:
      description: For each controller, the list of the images' files that it lacks.
      type: list
      elements: list
      required: true

EXAMPLES: |
  - name: Show the lost images
    ansible.builtin.debug:
      msg: "{{ [first.health.images.missing, second.health.images.missing] | plumbline.cloud.nova_ha_lost_images }}"

RETURN:
  _value:
    description: The images' ids.
    type: list
    elements: str
