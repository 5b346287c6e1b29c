"""One host: its disk, and booting, stopping and crashing it."""

import shutil
import subprocess
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import access, network
from .commands import HostsError, run, wait_for
from .layout import DEBS, HOST_NUMBERS, Host

# The container gets the unified cgroup hierarchy even where the machine's is hybrid, and may set its own
# network sysctls.
_BOOT = """
cgroup=$1 hierarchy=$2 name=$3 namespace=$4 debs=$5
echo $$ > "$cgroup/cgroup.procs"
[ "$hierarchy" = /sys/fs/cgroup ] || mount --bind "$hierarchy" /sys/fs/cgroup
mount -t overlay overlay -o lowerdir=image,upperdir=disk,workdir=work root
mkdir -p /run/systemd/nspawn
mount -t tmpfs tmpfs /run/systemd/nspawn
SYSTEMD_NSPAWN_API_VFS_WRITABLE=network exec systemd-nspawn --boot --directory=root --machine="$name" \
    --register=no --keep-unit --network-namespace-path="$namespace" --capability=CAP_NET_ADMIN,CAP_IPC_LOCK \
    --resolv-conf=off --link-journal=no --console=read-only --bind-ro="$debs:/srv/debs"
"""

# Open vSwitch runs in user space here. It then needs no kernel module, and the tunnels' address on a bridge of its own.
_USER_SPACE_SWITCH = """\
[Service]
BindReadOnlyPaths=/usr/bin/true:/usr/share/openvswitch/scripts/ovs-kmod-ctl
ExecStartPost=ovs-vsctl --may-exist add-br br-tunnel -- set bridge br-tunnel datapath_type=netdev \\
    -- --may-exist add-port br-tunnel tunnel
ExecStartPost=ip address flush dev tunnel
ExecStartPost=ip address replace {address}/24 dev br-tunnel
ExecStartPost=ip link set br-tunnel up
"""


def create(host: Host, image: Path) -> None:
    """Make a disk that holds only what differs from the image."""
    link = host.directory / "image"
    if link.is_symlink():
        if link.readlink() != image:
            raise HostsError(f"{host.name} was made from the {link.readlink().name} image; run `down` first")
        return
    names = "".join(f"{Host(host.set, name).address('internal')} {name}\n" for name in HOST_NUMBERS)
    files = {
        "etc/hostname": f"{host.name}\n",
        "etc/hosts": f"127.0.0.1 localhost\n{names}",
        "etc/machine-id": f"{uuid.uuid4().hex}\n",
        "root/.ssh/authorized_keys": host.set.key.with_suffix(".pub").read_text(),
    }
    if "tunnel" in host.networks:
        switch = _USER_SPACE_SWITCH.format(address=host.address("tunnel"))
        files["etc/systemd/system/ovs-vswitchd.service.d/test-host.conf"] = switch
    for name, text in files.items():
        path = host.directory / "disk" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    for name in ("work", "root"):
        (host.directory / name).mkdir(exist_ok=True)
    link.symlink_to(image)


def is_running(host: Host) -> bool:
    events = _cgroup(host) / "cgroup.events"
    return events.exists() and "populated 1" in events.read_text()


def boot(host: Host) -> None:
    if is_running(host):
        return
    if not host.directory.exists():
        raise HostsError(f"the set {host.set.name} has no {host.name}; run `up` first")
    _clear_away(host)
    network.plug(host)
    _cgroup(host).mkdir()
    console = host.directory / "console.log"
    arguments = (_cgroup(host), _hierarchy(), host.name, network.namespace_file(host.namespace), DEBS)
    with console.open("w") as log:
        container = subprocess.Popen(
            ["unshare", "--mount", "sh", "-ec", _BOOT, "boot", *arguments],
            cwd=host.directory,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    wait_for(f"ssh on {host.name} (see {console})", lambda: container.poll() is not None or access.answers(host))
    if container.returncode is not None:
        raise HostsError(f"{host.name} did not boot:\n{console.read_text()[-2000:]}")


def stop(host: Host) -> None:
    if is_running(host):
        run(host.set.ssh, host.name, "systemd-run --on-active=1 --timer-property=AccuracySec=1 systemctl poweroff")
        wait_for(f"{host.name} to shut down", lambda: not is_running(host))
    _clear_away(host)


def crash(host: Host) -> None:
    """Pull the cables first, so that no peer is told of a closed connection."""
    network.unplug(host)
    if is_running(host):
        (_cgroup(host) / "cgroup.kill").write_text("1")
        wait_for(f"the processes of {host.name} to end", lambda: not is_running(host))
    _clear_away(host)


def wipe(host: Host) -> None:
    """Crash the host, and boot it with an empty disk."""
    image = (host.directory / "image").readlink()
    crash(host)
    shutil.rmtree(host.directory)
    create(host, image)
    boot(host)


def at_once(action: Callable[[Host], None], hosts: Iterable[Host]) -> None:
    with ThreadPoolExecutor() as pool:
        list(pool.map(action, set(hosts)))


def _clear_away(host: Host) -> None:
    access.hang_up(host)
    network.unplug(host)
    for events in sorted(_cgroup(host).glob("**/cgroup.events"), key=lambda path: -len(path.parts)):
        events.parent.rmdir()


def _cgroup(host: Host) -> Path:
    return _hierarchy() / host.namespace


def _hierarchy() -> Path:
    for path in (Path("/sys/fs/cgroup"), Path("/sys/fs/cgroup/unified")):
        if (path / "cgroup.controllers").exists():
            return path
    raise HostsError("the test hosts need cgroup v2 and Linux 5.14 or newer")
