"""A Magnum driver that builds nothing, for images whose `os_distro` is `lab`. A cluster's labels steer it.

lab_most_nodes  A creation or resize that asks for more workers fails.
lab_stack_id    The Heat stack that the cluster claims to have built, as those of Magnum's Heat driver do.
"""

import threading
from contextlib import suppress

from magnum import objects
from magnum.common import context as contexts
from magnum.drivers.common import driver
from magnum.service import periodic
from oslo_service import loopingcall

_SECONDS = 0.5  # that a change stays in progress


def _finish_soon(cluster, action):
    """Run the job that Magnum's periodic task would start only every ten seconds."""

    def finish():
        admin = contexts.make_admin_context(all_tenants=True)
        latest = objects.Cluster.get_by_uuid(admin, cluster.uuid)
        if latest.status != f"{action}_IN_PROGRESS":  # The conductor has yet to save it.
            _finish_soon(cluster, action)
            return
        with suppress(loopingcall.LoopingCallDone):
            periodic.ClusterUpdateJob(admin, latest).update_status()

    threading.Timer(_SECONDS, finish).start()


class Driver(driver.Driver):
    provides = ({"server_type": "vm", "os": "lab", "coe": "kubernetes"},)

    def create_cluster(self, context, cluster, cluster_create_timeout):
        cluster.stack_id = cluster.labels.get("lab_stack_id", f"kube-{cluster.uuid[:5]}")
        _finish_soon(cluster, "CREATE")

    def resize_cluster(self, context, cluster, resize_manager, node_count, nodes_to_remove, nodegroup=None):
        _finish_soon(cluster, "UPDATE")

    def update_cluster(self, context, cluster, scale_manager=None, rollback=False):
        _finish_soon(cluster, "UPDATE")

    def delete_cluster(self, context, cluster):
        _finish_soon(cluster, "DELETE")

    def update_cluster_status(self, context, cluster, use_admin_ctx=False):
        action = cluster.status.partition("_")[0]
        most = int(cluster.labels.get("lab_most_nodes", cluster.node_count))
        fails = action != "DELETE" and cluster.node_count > most
        for group in cluster.nodegroups:
            is_cause = fails and group.role != "master"
            group.status = f"{action}_{'FAILED' if is_cause else 'COMPLETE'}"
            group.status_reason = f"No valid host was found for node {most + 1}" if is_cause else None
            group.save()
        cluster.status = f"{action}_{'FAILED' if fails else 'COMPLETE'}"
        cluster.status_reason = "A node group failed" if fails else None
        cluster.save()

    def create_nodegroup(self, context, cluster, nodegroup):
        _finish_soon(cluster, "UPDATE")

    def _unsupported(self, *arguments, **options):
        raise NotImplementedError("The lab's driver only creates, resizes and deletes.")

    upgrade_cluster = update_nodegroup = delete_nodegroup = _unsupported
    create_federation = update_federation = delete_federation = _unsupported
