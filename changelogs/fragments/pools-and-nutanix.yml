---
breaking_changes:
  - >-
    machine_pool, cluster_pool - a machine that failed after it had run is not replaced if that would delete a boot
    volume or other data. To have it replaced, set ``allow_replace: true``.
  - >-
    machine_pool, cluster - with ``terminate_volume: false``, a boot volume outlives its cluster and its topology.
    Delete it with a ``volume`` task.
  - >-
    cluster - ``state: absent`` also deletes the server groups, keypairs and other unmarked resources that the topology
    of that name made. To keep one, first list it in another topology with ``adopt: true``.
  - >-
    cluster_pool, nutanix_cluster_pool - new clusters get random names, which check mode cannot predict. Take the names
    from the task's result. Existing clusters keep theirs.
  - >-
    nutanix_machine_pool - a key that is dropped from ``categories`` or ``labels`` is removed from the machines. To
    leave it on, omit the whole option. For a machine from 0.1.0, this starts with the next change of either option.
  - >-
    nutanix_machine_pool - a new machine without ``user_data`` gets a config drive that sets its host name. For none,
    set ``user_data: ""``, which in an existing pool needs a roll.
  - >-
    nutanix_machine_pool - punctuation that newer releases of Prism Central forbid is stored as ``_`` in a new label. A
    label whose category exists keeps it, so to keep the punctuation on an older release, create the category first.
  - >-
    nutanix_machine_pool, nutanix_cluster - a clone of a pool's machine no longer joins the pool, where scaling down or a
    teardown could delete it. A pool that counted a clone among its ``replicas`` builds a machine in its place, so delete
    that clone yourself, or lower ``replicas``.
minor_changes:
  - >-
    machine_pool - ``lb_pools`` keeps the machines in pools of load balancers. A roll waits until a new machine is
    healthy and drains an old one before deleting it, and scaling down drains first. ``drain_time`` and
    ``wait_for_health`` control this. A topology that prunes the pool keeps to its last ``drain_time``.
  - >-
    machine_pool - a roll can move a pool to a new network in the run that prunes the old one.
  - >-
    cluster_pool, nutanix_cluster_pool - ``warm_up`` lets the machines of a new spare run for a while before they are
    stopped or claimed.
bugfixes:
  - >-
    machine_pool - a resumed roll deletes the machine that already has its successor, so a pool without ``replicas``
    keeps its count through a second interruption.
  - >-
    cluster_pool, nutanix_cluster_pool - a released cluster's name is no longer reused, and lowering ``running_count``
    no longer stops a cluster that is being claimed.
  - >-
    Nutanix modules - a machine with a volume group can be deleted. The group is detached and kept.
  - >-
    Nutanix modules - a deletion no longer fails when Prism Central answers PLAT-10007 for a resource that is gone.
  - >-
    Nutanix modules - marks use no character that newer releases forbid in a category. Existing marks are still read.
  - >-
    Nutanix modules - faults that Nutanix classes as retryable are retried, a repeated creation adopts its machine, and
    errors include those of subtasks.
  - >-
    Nutanix modules - a run logs in once, and tasks no longer list every machine of a large Prism Central.
  - >-
    Nutanix modules - a project's administrator gets categories in that project.
  - >-
    nutanix_machine_pool - on AOS 7.3, a Jinja cloud-config that uses only the host name is rendered before it is sent.
  - >-
    nutanix_machine_pool - a machine whose description was erased is compared by the image that its boot disk names.
