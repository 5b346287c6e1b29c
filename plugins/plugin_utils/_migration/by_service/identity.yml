---
# Rows of `Difference`, which ../differences.py explains.
- modules: [identity_user]
  state: present
  equal: {update_password: always}
  text: >-
    `update_password: always` logs in as the user, and sets the password only if that is refused. A disabled user's is
    left alone, with a warning.
- modules: [identity_user]
  state: present
  omitted: [is_enabled]
  harm: silent
  text: Omitted `is_enabled` does not enable a disabled user.
- modules: [identity_user, project]
  listed: false
  text: A task cannot delete or disable the user or project that it logs in with, or change that user's password.
- modules: [project]
  state: present
  given: [extra_specs]
  harm: destructive
  text: "`extra_specs` is exact and its values are text. Keystone's own keys, such as `parent_id` and `tags`, are refused."
- modules: [role_assignment]
  given: [system]
  text: "`system` must be `all`, and is refused together with `domain`."
- modules: [role_assignment]
  listed: false
  text: Only direct assignments count.
- modules: [endpoint]
  state: present
  omitted: [enabled]
  harm: silent
  text: Omitted `enabled` does not enable a disabled endpoint.
- modules: [endpoint]
  state: present
  given: [region]
  text: A missing region is created.
- modules: [quota]
  state: absent
  text: "`state: absent` resets only the limits that the task names, or all if it names none."
- modules: [quota]
  registered: true
  text: The result holds only the services whose limits the task names, or all if it names none.
- modules: [quota]
  given: [fixed_ips]
  stays: true
  text: "`fixed_ips` is refused."
