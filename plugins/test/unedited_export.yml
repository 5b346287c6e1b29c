---
DOCUMENTATION:
  name: unedited_export
  short_description: Whether a file is an export that nobody has edited
  version_added: 0.2.0
  author:
    - The plumbline.cloud maintainers
  description:
    - Compares the file with the digest that P(plumbline.cloud.to_topology_file#filter) wrote in its first line.
    - Other line ends or a byte order mark are no edit. An empty file passes too, as it holds nothing to lose.
  options:
    _input:
      description: The path of a file on the controller.
      type: path
      required: true

EXAMPLES: |
  - name: Stop before someone's edits are lost
    ansible.builtin.assert:
      that: "'stack.yml' is plumbline.cloud.unedited_export"

RETURN:
  _value:
    description: False for any other file, and for one that is missing or cannot be read.
    type: bool
