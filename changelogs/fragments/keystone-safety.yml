---
breaking_changes:
  - >-
    project - a deletion looks in every region of the catalog, and is refused if one does not answer. List such a region
    in ``skip_regions``, which orphans what the project holds there.
  - >-
    identity_user, project - with a login that is scoped to a domain, a task about another domain fails, as Keystone
    hides what is there. It was taken for absent. Log in to a project or the system.
minor_changes:
  - >-
    project_contents - a new module that lists all that a project holds, in every service and region.
bugfixes:
  - All modules - log in again a second after a 401, as Keystone also refuses a token from the second in which a password was set.
  - >-
    identity_role, project - changing or deleting an immutable one is refused before the first write.
  - >-
    identity_user_info, project_info - a listing that Keystone cuts at 1,000 rows without saying so is read to its end.
