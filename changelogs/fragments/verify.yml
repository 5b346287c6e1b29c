---
minor_changes:
  - >-
    verify - a new playbook that prints what an OpenStack cloud offers and what would be refused. With ``verify_write``
    it builds, changes, audits and removes a small stack.
  - cloud_info, nutanix_cloud_info - new modules that return what a cloud offers and which options would be refused.
  - nutanix_verify - takes the variables of ``verify``, writes the same report, and tries other forms of user data. Its former variables work as before.
