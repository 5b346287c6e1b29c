---
breaking_changes:
  - >-
    project - a project that still holds resources, has child projects, or owns or leases a bare-metal node is not
    deleted. Delete them first, or in the same topology run. If the catalog has more than Keystone, log in to another
    project with the role ``admin``.
  - >-
    project - if the cloud has Swift or Barbican, an admin who logs in with an application credential can no longer
    delete a project, as that login cannot check that it is empty. Log in with a password. Or set ``has_object_store:
    false`` and ``has_key_manager: false`` in the cloud's settings, which orphans what the project holds there.
  - >-
    identity_user - with ``update_password: always``, check mode and audits no longer log in as a user whom failed
    logins could lock out. To have the password compared there, set ``ignore_lockout_failure_attempts: true``.
minor_changes:
  - >-
    tenant - a new role that onboards a project, and offboards it without leaving orphans.
  - >-
    identity_user, identity_role - a plan lists the application credentials that Keystone deletes with a change.
  - >-
    quota - ``gigabytes_types``, ``volumes_types`` and ``snapshots_types`` limit single volume types.
bugfixes:
  - >-
    project - its default security group, its quotas and the application credentials for it are deleted with it.
  - >-
    identity_user, role_assignment - users and groups are found in every domain where Keystone has domain-specific
    drivers.
  - >-
    identity_user, project - a deletion by a domain's manager no longer fails after it has worked.
  - >-
    role_assignment - a user or group that does not exist no longer makes the task list the whole directory.
  - >-
    quota - a refusal to change a quota is no longer reported as an exhausted quota, and the warning about a limit that
    Neutron does not keep names the missing extension.
