# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Finds the systemd units that the roles have deployed on this host, by the note atop their files."""

from __future__ import annotations

from pathlib import Path

_OWN_UNITS = Path("/etc/systemd/system")
# Units that come with a package, each with a file that its role writes.
_PACKAGED = {
    "corosync": "/etc/corosync/corosync.conf",
    "haproxy": "/etc/haproxy/haproxy.cfg",
    "keepalived": "/etc/keepalived/keepalived.conf",
    "libvirtd": "/etc/libvirt/libvirtd.conf",
    "mariadb": "/etc/mysql/mariadb.conf.d/90-plumbline.cnf",
    "memcached": "/etc/memcached.conf",
    "ovn-controller": "/etc/systemd/system/ovn-controller.service.d/plumbline.conf",
    "ovs-vswitchd": "/etc/systemd/system/ovn-controller.service.d/plumbline.conf",
    "pacemaker": "/etc/corosync/corosync.conf",
    "rabbitmq-server": "/etc/rabbitmq/rabbitmq.conf",
}


def units() -> list[str]:
    """A service is named without its suffix, as in nova-api and nova-backup.timer."""
    own = {file.name: file for pattern in ("*.service", "*.timer") for file in _OWN_UNITS.glob(pattern)}
    files = {name: Path(file) for name, file in _PACKAGED.items()} | own
    return sorted(name.removesuffix(".service") for name, file in files.items() if _is_ours(file))


def _is_ours(file: Path) -> bool:
    first = file.read_bytes().partition(b"\n")[0] if file.is_file() else b""
    return first.startswith(b"# Managed by") and b"plumbline.cloud" in first
