---
minor_changes:
  - image - ``checksum`` may be a SHA-256 or SHA-512, and selects among images of one name. With a new checksum, the image
    is uploaded beside the old one unless ``allow_replace`` is set.
  - image_info - a ``name`` that matches no image of the project falls back on all that the user can see.
bugfixes:
  - image - an import that Glance converts is no longer replaced on every run, or deleted as corrupt.
  - image - a failed import ends the task at once on a Glance with a single store too.
  - image - a replacement goes without an inherited property that Glance protects, with a warning.
  - image - one that cannot be deleted because of its clones keeps ``is_protected``, and the error names the cause.
  - image - a member can give the own ``project`` with ``project_domain``.
  - identity_user, role_assignment - users and groups are found in every domain where Keystone has domain-specific drivers.
  - identity_user, project - a deletion by a domain's manager no longer fails after it has worked.
  - role_assignment - a user or group that does not exist no longer makes the task list the whole directory.
