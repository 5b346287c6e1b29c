---
minor_changes:
  - identity_domain, identity_group, group_assignment, application_credential - new modules, which also work in topologies.
  - federation_idp, federation_mapping, keystone_federation_protocol - new modules, which also work in topologies.
  - auth, config - new modules. ``config`` leaves out secrets unless ``show_secrets`` is set.
  - tenant - new role that onboards a project, and offboards it without leaving orphans.
  - identity_user, identity_role - a plan lists the application credentials that Keystone deletes along with a change.
breaking_changes:
  - >-
    project - where the cloud has Swift or Barbican, an admin who logs in with an application credential can no longer delete a project,
    as nothing shows that it is empty. Log in with a password. Or switch those services off in the cloud's settings, with
    ``has_object_store: false`` and ``has_key_manager: false``, which orphans what the project holds there.
bugfixes:
  - project - a project that holds containers, a cluster pool's ledger or other projects is not deleted.
  - project - its default security group, its quotas and the application credentials for it are deleted with it.
  - project - check mode no longer makes Neutron create the default security group of a project that is to be deleted.
