---
breaking_changes:
  - >-
    nutanix_machine_pool - a new machine without ``user_data`` gets a config drive that sets its host name. For none,
    set ``user_data`` to empty text in a new pool; in an existing pool that takes a roll.
  - >-
    nutanix_machine_pool - punctuation that newer releases of Prism Central forbid is stored as ``_`` in a new label.
    Labels whose category exists keep it, so create the category first where an older release should have it.
bugfixes:
  - Nutanix modules - a machine with a volume group can be deleted. The group is detached, and stays.
  - Nutanix modules - a deletion no longer fails when Prism Central answers PLAT-10007 for what is gone.
  - Nutanix modules - marks and leases use no character that newer releases forbid in a category. Existing marks are still read.
  - Nutanix modules - faults that Nutanix classes as retryable are retried, a repeated creation adopts its machine, and errors include those of subtasks.
  - Nutanix modules - a run logs in once, and a large Prism Central is no longer read whole by every task.
  - Nutanix modules - a project's administrator gets categories in that project.
  - nutanix_machine_pool - on AOS 7.3, a Jinja cloud-config that only uses the host name is filled in before it is sent.
  - nutanix_machine_pool - a machine whose description was erased is compared by the image that its boot disk names.
