---
DOCUMENTATION:
  name: balanced_services
  short_description: Check the services behind virtual IPs, and fill in their defaults
  version_added: 0.2.0
  author:
    - The plumbline.cloud maintainers
  description:
    - Serves the role C(plumbline.cloud.virtual_ip). Fails with a message that names what is wrong.
  options:
    _input:
      description: The role's C(virtual_ip_services).
      type: list
      elements: dict
      required: true
    addresses:
      description: The virtual IPs, without prefix lengths.
      type: list
      elements: str
      required: true
    members:
      description: Each member's name and address.
      type: dict
      required: true
    tls:
      description: Whether backends on the members are reached over TLS.
      type: bool
      default: false

EXAMPLES: |
  - name: Show the services as HAProxy will get them
    ansible.builtin.debug:
      msg: "{{ virtual_ip_services | plumbline.cloud.balanced_services(['192.0.2.10'], virtual_ip_members) }}"

RETURN:
  _value:
    description: The services with every option set.
    type: list
    elements: dict
