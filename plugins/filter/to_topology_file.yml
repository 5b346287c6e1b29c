---
DOCUMENTATION:
  name: to_topology_file
  short_description: Write a topology as YAML that Ansible reads back unchanged
  version_added: 0.1.0
  author:
    - The plumbline.cloud maintainers
  description:
    - Gives the text of a file for C(-e @FILE), with the variables C(topology_name) and C(topology_resources).
    - Text that Ansible would take for a template is tagged C(!unsafe).
    - The first line is a comment with a digest of the rest, for P(plumbline.cloud.unedited_export#test).
  options:
    _input:
      description: The result of M(plumbline.cloud.topology_info), or any mapping with C(name) and C(resources).
      type: dict
      required: true

EXAMPLES: |
  - name: Save the project
    ansible.builtin.copy:
      content: "{{ project | plumbline.cloud.to_topology_file }}"
      dest: stack.yml
      mode: "0644"

RETURN:
  _value:
    description: The text of the file.
    type: str
