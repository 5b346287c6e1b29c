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
- modules: [project]
  state: absent
  text: >-
    A project that still holds resources is not deleted. Its default security group, its quotas and the application
    credentials for it are deleted with it.
- modules: [identity_domain]
  state: absent
  text: >-
    A domain that still has projects, identity providers or roles is not deleted, and one that has users or groups only
    with `delete_with_users`.
- modules: [federation_idp, keystone_federation_protocol]
  state: absent
  text: While users can log in only through it, it is deleted only with `delete_with_users`.
- modules: [federation_idp]
  state: present
  given: [domain_id]
  text: Another `domain_id` needs `allow_replace`.
- modules: [federation_mapping]
  state: absent
  text: A mapping that a protocol uses is not deleted.
- modules: [federation_mapping]
  state: present
  omitted: [schema_version]
  harm: silent
  text: Omitted `schema_version` stays as it is when the rules change.
- modules: [application_credential]
  state: present
  harm: silent
  text: >-
    A credential that exists is kept, and not recreated by every run. A difference, such as another `secret`, needs
    `allow_replace`. An empty `roles` is refused.
- modules: [application_credential]
  state: present
  registered: true
  harm: silent
  text: The result and its `cloud` hold the secret only in the run that generates it. To keep it, give `secret` or `secret_file`.
- modules: [config]
  harm: silent
  text: Passwords, tokens and other secrets are left out unless `show_secrets` is set.
- modules: [config]
  given: [clouds]
  text: A name in `clouds` that no cloud has is an error.
- modules: [identity_domain_info, identity_group_info]
  given: [filters]
  harm: silent
  text: "`filters` are compared with the result's attributes, under the result's names."
