"""One bridge a network in the set's namespace, and a cable from each to every host. Nothing leads outside."""

import os
from pathlib import Path

from .commands import run
from .layout import GUEST_NETWORKS, NETWORKS, Host, HostSet


def namespace_file(namespace: str) -> Path:
    return Path("/run/netns") / namespace


def create_bridges(hosts: HostSet) -> None:
    if _alive(hosts.namespace):
        return
    _create(hosts.namespace)
    for network, prefix in NETWORKS.items():
        _ip(hosts.namespace, f"link add {network} type bridge")
        # A bridge would otherwise borrow the hardware address of a port, and lose it in a crash.
        _ip(hosts.namespace, f"link set {network} address 02:00:00:00:00:01 up")
        _ip(hosts.namespace, f"address add {prefix}.1/24 dev {network}")


def plug(host: Host) -> None:
    """Give the host a new namespace, so that it keeps no address from before a crash."""
    unplug(host)
    _create(host.namespace)
    for network in host.networks:
        port, address = _port(host, network), host.address(network)
        hardware = "02:00:" + ":".join(f"{int(part):02x}" for part in address.split("."))
        peer = f"peer name {network} address {hardware} netns {host.namespace}"
        _ip(host.set.namespace, f"link add {port} type veth {peer}")
        _ip(host.set.namespace, f"link set {port} master {network} up")
        if network != "provider":
            _ip(host.namespace, f"address add {address}/24 dev {network}")
        if network in GUEST_NETWORKS:
            # A switch in user space leaves checksums unfinished, and the kernel would answer ARP beside it.
            run("ip", "netns", "exec", host.set.namespace, "ethtool", "--offload", port, "tx", "off")
            _ip(host.namespace, f"link set {network} arp off")
        _ip(host.namespace, f"link set {network} up")


def cut(host: Host, network: str) -> None:
    """The host sees its link go down."""
    _ip(host.set.namespace, f"link set {_port(host, network)} down")


def partition(host: Host, network: str) -> None:
    """The host keeps its link, but reaches nobody over it."""
    _ip(host.set.namespace, f"link set {_port(host, network)} nomaster")


def mend(host: Host) -> None:
    for network in host.networks:
        _ip(host.set.namespace, f"link set {_port(host, network)} master {network} up")


def unplug(host: Host) -> None:
    if _alive(host.set.namespace):
        links = _ip(host.set.namespace, "-brief link")
        for port in (_port(host, network) for network in NETWORKS):
            if f"{port}@" in links:
                _ip(host.set.namespace, f"link delete {port}")
    delete(host.namespace)


def delete(namespace: str) -> None:
    if namespace_file(namespace).exists():
        run("ip", "netns", "delete", namespace)


def _alive(namespace: str) -> bool:
    """Where /run is on disk, the file outlives a reboot and the namespace does not."""
    return os.path.ismount(namespace_file(namespace))  # Path.is_mount knows only directories in Python 3.11


def _create(namespace: str) -> None:
    delete(namespace)
    run("ip", "netns", "add", namespace)
    _ip(namespace, "link set lo up")


def _port(host: Host, network: str) -> str:
    return f"{host.name}-{network[:3]}"


def _ip(namespace: str, arguments: str) -> str:
    return run("ip", "-netns", namespace, *arguments.split())
