---
# Rows of `Difference`, which ../differences.py explains.
- modules: [stack]
  state: present
  harm: silent
  text: >-
    A stack that has the given template, files and values is not updated. An omitted `environment` or `tags` is left as
    it is, and so are the parameters if `parameters` and `environment` are both omitted. Heat's own time limit is never
    set below an hour, so a shorter `timeout` ends only the wait.
- modules: [stack]
  state: present
  text: An update in which Heat replaces a resource or rebuilds a server needs `allow_replace`, and one that deletes data needs `allow_data_loss`.
- modules: [stack]
  state: absent
  text: Deleting a stack that holds [data](orchestration.md#data), such as a volume, needs `allow_data_loss`.
- modules: [stack]
  state: present
  given: [wait]
  harm: silent
  text: "`wait: false` is honoured, where openstack.cloud always waits for a creation or an update."
- modules: [stack_info]
  omitted: [project]
  harm: silent
  text: An admin gets the stacks of one project, and not those of all.
