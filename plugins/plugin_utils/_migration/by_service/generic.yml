---
# Rows of `Difference`, which ../differences.py explains.
- modules: [resource]
  harm: silent
  text: >-
    A name or other attributes match only in the task's project, unless `attributes` has a `project_id`. Without `id` and
    `name`, each attribute that is not null must agree.
- modules: [resource]
  state: present
  text: >-
    Lists are compared in any order, and keys that the cloud adds to their items are no difference. An update that the
    cloud accepts and passes over fails, as does a resource in ERROR.
- modules: [resource]
  state: absent
  text: Deleting fails where the type's own module would refuse, as for what is protected or would take data along.
- modules: [resource]
  listed: false
  text: "`wait` ends at any status that is not a passing one, such as `available`, and at once for a type without status."
- modules: [resource, resources]
  registered: true
  harm: silent
  text: Passwords, tokens, private keys, payloads and user data read `(secret)` in the result.
- modules: [resources]
  given: [parameters]
  text: A parameter that is empty, or that openstacksdk would pass over, is refused.
