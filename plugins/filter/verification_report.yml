---
DOCUMENTATION:
  name: verification_report
  short_description: Sum up a verification in a report without secrets
  version_added: 0.2.0
  author:
    - The plumbline.cloud maintainers
  description:
    - The playbooks C(plumbline.cloud.verify) and C(plumbline.cloud.nutanix_verify) write and print this.
    - Hosts in messages are replaced by V(HOST).
  positional: last_phase
  options:
    _input:
      description: The C(findings) of M(plumbline.cloud.cloud_info) or M(plumbline.cloud.nutanix_cloud_info).
      type: list
      elements: dict
      required: true
    last_phase:
      description: The phase up to which the verification was meant to go.
      type: str
      choices: [read, plan, remove]
      required: true
    failures:
      description: The tasks that failed, each with its C(result), and as C(task) a name like V(Build | Make the stack).
      type: list
      elements: dict
      default: []
    trials:
      description: The results of a loop over options that may be refused. The C(key) of each item names the option.
      type: list
      elements: dict
      default: []

EXAMPLES: |
  - name: Print what the cloud offers
    ansible.builtin.debug:
      msg: "{{ (found.findings | plumbline.cloud.verification_report('read')).summary }}"

RETURN:
  _value:
    description: The report, with C(format), C(summary), C(status), C(phases), C(errors) and C(findings).
    type: dict
