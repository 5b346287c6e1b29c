"""Builds a guest of a few megabytes from Debian's cloud kernel and busybox, which Nova boots without a boot loader."""

import gzip
import io
import lzma
import stat
import subprocess
import tarfile
from pathlib import Path

from .layout import DEBS, GUEST

INIT = Path(__file__).with_name("guest_init.sh")
# In the order in which they are loaded: the network card, the config drive, and the power button.
MODULES = (
    *("failover", "net_failover", "virtio_net"),
    *("scsi_common", "scsi_mod", "virtio_scsi", "cdrom", "sr_mod", "isofs"),
    *("button", "evdev"),
)
_SHEBANG = b"#!/busybox sh\n"  # ansible-test allows no such line in a file
_BOOT_SIGNATURE = slice(510, 512)


def build() -> None:
    kernel_package, busybox_package = (max(DEBS.glob(name)) for name in ("linux-image-[0-9]*", "busybox-static_*"))
    inputs, stamp = repr((kernel_package.name, busybox_package.name, MODULES, INIT.read_text())), GUEST / "built"
    if stamp.exists() and stamp.read_text() == inputs:
        return
    found = _files(kernel_package) | _files(busybox_package)
    kernel = bytearray(next(data for name, data in found.items() if name.startswith("vmlinuz")))
    # Nova would take the kernel for a disk with a damaged partition table. QEMU does not read the signature.
    kernel[_BOOT_SIGNATURE] = bytes(2)
    files = {"init": _SHEBANG + INIT.read_bytes(), "busybox": found["busybox"]}
    files |= {f"{number:02}-{name}.ko": lzma.decompress(found[f"{name}.ko.xz"]) for number, name in enumerate(MODULES)}
    GUEST.mkdir(parents=True, exist_ok=True)
    (GUEST / "kernel").write_bytes(kernel)
    (GUEST / "ramdisk").write_bytes(gzip.compress(_cpio(files), compresslevel=1, mtime=0))
    (GUEST / "disk").write_bytes(bytes(2**20))
    stamp.write_text(inputs)


def _files(package: Path) -> dict[str, bytes]:
    """Those that the guest needs, by their base names."""
    wanted = ("vmlinuz", *(f"{name}.ko" for name in MODULES))
    archive = subprocess.run(["dpkg-deb", "--fsys-tarfile", package], capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        return {
            name: file.read()
            for member in tar
            if (name := Path(member.name).name).startswith(wanted) or member.name.endswith("bin/busybox")
            if member.isfile() and (file := tar.extractfile(member))
        }


def _cpio(files: dict[str, bytes]) -> bytes:
    """An archive in the kernel's "newc" format."""
    archive = b""
    for inode, (name, data) in enumerate([*files.items(), ("TRAILER!!!", b"")], 1):
        header = (inode, stat.S_IFREG | 0o755, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(name) + 1, 0)
        for part in (f"070701{''.join(f'{field:08x}' for field in header)}{name}\0".encode(), data):
            archive += part + bytes(-len(part) % 4)
    return archive
