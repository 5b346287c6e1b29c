---
breaking_changes:
  - >-
    project - a project that still holds resources in any region, has child projects, or owns or leases a bare-metal
    node is not deleted. Delete them first, or in the same topology run. If the catalog has more than Keystone, log in
    to another project with the role ``admin``. A region that does not answer also stops the deletion. List it in
    ``skip_regions``, which orphans what the project holds there.
  - >-
    project - if the cloud has Swift or Barbican, an admin who logs in with an application credential can no longer
    delete a project, as that login cannot check that it is empty. Log in with a password. Or set ``has_object_store:
    false`` and ``has_key_manager: false`` in the cloud's settings, which orphans what the project holds there.
  - >-
    identity_user - with ``update_password: always``, check mode and audits no longer log in as a user whom failed
    logins could lock out. To have the password compared there, set ``ignore_lockout_failure_attempts: true``.
  - >-
    identity_user, project - with a login that is scoped to a domain, a task about another domain fails, as Keystone
    hides what is there. The resource used to count as absent. Log in to a project or the system.
minor_changes:
  - >-
    tenant - a new role that onboards a project, and offboards it without leaving orphans. It warns of role assignments
    and application credentials that its lists do not have.
  - >-
    identity_user, identity_role - a plan lists the application credentials that Keystone deletes with a change.
  - >-
    quota - ``gigabytes_types``, ``volumes_types`` and ``snapshots_types`` limit single volume types.
  - >-
    project_contents - a new module that lists all that a project holds, in every service and region.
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
    quota - a refusal to change a quota is no longer reported as an exhausted quota. A limit whose Neutron extension is
    missing is reported as unchecked, with a warning that names the extension.
  - >-
    identity_role, project - changing or deleting an immutable one is refused before the first write.
  - >-
    identity_user_info, project_info - a listing that Keystone cuts at 1,000 rows without saying so is read to its end.
