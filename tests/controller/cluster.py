"""Which controller holds what, and whether all have rejoined."""

import json
import shlex

from ..hosts.commands import run
from ..hosts.layout import Host
from .deployment import PORTS, PUBLIC_VIP, Deployment, eventually

_HEALTH = "curl --fail --fail-early --silent --max-time 20 http://127.0.0.1:{%s}/plumbline-health"
_OVN = "ovsdb-client --timeout=5 wait unix:/run/ovn/ovn{}_db.sock OVN_{} connected"


def holders(cloud: Deployment, address: str = PUBLIC_VIP) -> list[Host]:
    """Those that have the virtual IP."""
    show = ("-brief", "address", "show", "to", f"{address}/32")
    return [host for host in cloud.controllers if run("ip", "-netns", host.namespace, *show)]


def holder(cloud: Deployment) -> Host:
    eventually("one holder of the virtual IP", lambda: len(holders(cloud)) == 1, 60)
    return holders(cloud)[0]


def make_writer(cloud: Deployment, host: Host) -> None:
    claim = "UPDATE plumbline.writer SET address = @@wsrep_node_address; SELECT 1"
    eventually(f"{host.name} to become the writer", lambda: sql(cloud, host, claim))


def sql(cloud: Deployment, host: Host | str, statement: str) -> str:
    return cloud.shell(host, shlex.join(["mariadb", "--skip-column-names", "--execute", statement]))


def copies(cloud: Deployment, image: str, hosts: list[Host]) -> int:
    return sum(image in cloud.shell(host, "ls /var/lib/glance/images") for host in hosts)


def await_whole(cloud: Deployment, seconds: float = 600) -> None:
    """Wait until every controller serves and is in every cluster, and every service of Nova reports."""
    size = len(cloud.controllers)
    for host in cloud.controllers:
        _await_host(cloud, host, seconds)

    def in_queue() -> bool:
        status = cloud.shell(cloud.controllers[0], "rabbitmqctl cluster_status --formatter=json")
        return len(json.loads(status)["running_nodes"]) == size

    eventually("the queue's members", in_queue, seconds, pause=3)
    since = sql(cloud, cloud.controllers[0], "SELECT UTC_TIMESTAMP()").replace(" ", "T")

    def reporting() -> bool:
        services = cloud.call("GET", "nova", "/os-services")["services"]
        return sum((service["updated_at"] or "") > since for service in services) == 2 * size + len(cloud.hypervisors)

    eventually("a report from every scheduler, conductor and hypervisor", reporting, seconds, pause=2)


def _await_host(cloud: Deployment, host: Host, seconds: float) -> None:
    checks = (
        "mariadb --execute \"SHOW STATUS LIKE 'wsrep_local_state_comment'\" | grep Synced",
        _OVN.format("nb", "Northbound"),
        _OVN.format("sb", "Southbound"),
        _HEALTH % ",".join(map(str, PORTS.values())),
        "grep -x 0 /run/virtual-ip/unfit",
    )
    eventually(f"{host.name} to serve", lambda: cloud.shell(host, " && ".join(checks)), seconds, pause=2)
