---
minor_changes:
  - cluster_pool, nutanix_cluster_pool - ``warm_up`` lets the machines of a new spare run for a while before they are
    stopped or claimed.
  - Runs that share no lock file take a lease on Nutanix too, as values of the category ``plumbline.notice``.
breaking_changes:
  - project - a project that still holds resources is not deleted. Delete them first, or in the same topology run. Where
    the catalog has more than Keystone, log in to another project with the role ``admin``.
  - identity_user - with ``update_password=always``, check mode and audits no longer log in as a user whom failed logins
    could lock. To have the password compared there, set ``ignore_lockout_failure_attempts=true``.
  - machine_pool, cluster_pool - a machine that failed after it had run is not replaced if a boot volume or other data
    would go with it. Set ``allow_replace=true`` to have it replaced.
  - machine_pool, cluster - a boot volume that ``terminate_volume=false`` keeps outlives its cluster and its topology.
    Delete it with a ``volume`` task.
  - cluster - ``state=absent`` also deletes the server groups, keypairs and other unmarked resources that the topology of
    that name is recorded to have made. To keep one, first list it in another topology with ``adopt=true``.
  - cluster_pool, nutanix_cluster_pool - new clusters get random names, which check mode cannot foretell. Take names from
    the task's result. Existing clusters keep theirs.
  - nutanix_machine_pool - a key that is dropped from ``categories`` or ``labels`` is taken off the machines. To leave it
    on, omit the whole option. A machine of 0.1.0 remembers its keys from the next change of either option on.
bugfixes:
  - cluster_pool, nutanix_cluster_pool - a released cluster's name no longer goes to the next one, and lowering
    ``running_count`` no longer stops a cluster that is claimed at that moment.
  - server - a server in a Nova cell that does not answer is no longer taken for absent when it is looked up by name.
