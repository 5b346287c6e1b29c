"""Builds the two root file systems that hosts start from, the package repository they install from, and a guest."""

import fcntl
import os
import shutil
from pathlib import Path

import tomllib

from . import guest
from .commands import install_programs, run, say
from .layout import BARE_IMAGE, DEBS, FULL_IMAGE, HOME

PACKAGES = tomllib.loads(Path(__file__).with_name("packages.toml").read_text())
STAMPS = HOME / "image/built"
BOOT_LINKS = ("etc/systemd/system/*.wants/*", "etc/rc?.d/[SK]*")

_CHROOT = (
    'mount --rbind /dev "$1/dev" && mount -t proc proc "$1/proc" && mount --bind "$0" "$1/srv/debs" && chroot "$@"'
)


def build() -> None:
    """Build what is missing. A new package list is added to the full image, but running hosts may not see it."""
    install_programs()
    STAMPS.mkdir(parents=True, exist_ok=True)
    with (STAMPS / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for name, doing, step in (
            ("bare", "bootstrapping Debian 13", _bootstrap),
            ("available", "downloading packages", _download),
            ("installed", "installing packages", _install),
        ):
            inputs = repr(PACKAGES["bare"] if name == "bare" else PACKAGES)
            stamp = STAMPS / name
            if not stamp.exists() or stamp.read_text() != inputs:
                say(doing)
                step()
                stamp.write_text(inputs)
        guest.build()


def _bootstrap() -> None:
    for image in (BARE_IMAGE, FULL_IMAGE):
        shutil.rmtree(image, ignore_errors=True)
    run(
        "mmdebstrap",
        "--variant=apt",
        f"--include={','.join(PACKAGES['bare'])}",
        "--dpkgopt=force-unsafe-io",
        "--dpkgopt=path-exclude=/usr/share/man/*",
        "--dpkgopt=path-exclude=/usr/share/locale/*",
        '--aptopt=APT::Install-Recommends "false"',
        '--aptopt=Acquire::Languages "none"',
        '--aptopt=Acquire::Retries "3"',
        "trixie",
        BARE_IMAGE,
        *os.environ.get("PLUMBLINE_HOSTS_MIRROR", "").split(),
    )
    (BARE_IMAGE / "srv/debs").mkdir()
    (BARE_IMAGE / "etc/apt/sources.list").rename(BARE_IMAGE / "etc/apt/upstream.list")
    (BARE_IMAGE / "etc/apt/sources.list").write_text("deb [trusted=yes] file:/srv/debs ./\n")
    for timer in BARE_IMAGE.glob("etc/systemd/system/timers.target.wants/*"):
        timer.unlink()


def _download() -> None:
    (DEBS / "partial").mkdir(parents=True, exist_ok=True)
    shutil.copy("/etc/resolv.conf", BARE_IMAGE / "etc/resolv.conf")
    upstream = ("apt-get", "-oDir::Etc::SourceList=upstream.list", "-oDir::Cache::Archives=/srv/debs")
    _chroot(BARE_IMAGE, *upstream, "update", "--error-on=any")
    _chroot(
        BARE_IMAGE, *upstream, "install", "--yes", "--download-only", *PACKAGES["installed"], *PACKAGES["available"]
    )
    (BARE_IMAGE / "etc/resolv.conf").write_text("")
    index = run("apt-ftparchive", "--no-md5", "--no-sha1", "--no-sha512", "packages", ".", cwd=DEBS)
    (DEBS / "Packages").write_text(index)
    _chroot(BARE_IMAGE, "apt-get", "update")


def _install() -> None:
    if not FULL_IMAGE.exists():
        copy = FULL_IMAGE.with_suffix(".partial")
        shutil.rmtree(copy, ignore_errors=True)
        run("cp", "--archive", BARE_IMAGE, copy)
        copy.rename(FULL_IMAGE)
    start_nothing = FULL_IMAGE / "usr/sbin/policy-rc.d"
    start_nothing.write_text("#!/bin/sh\nexit 101\n")
    start_nothing.chmod(0o755)
    _chroot(FULL_IMAGE, "dpkg", "--configure", "--pending")
    _chroot(FULL_IMAGE, "apt-get", "update")
    _chroot(FULL_IMAGE, "apt-get", "install", "--yes", *PACKAGES["installed"])
    start_nothing.unlink()
    for pattern in BOOT_LINKS:
        for link in FULL_IMAGE.glob(pattern):
            if not (BARE_IMAGE / link.relative_to(FULL_IMAGE)).is_symlink():
                link.unlink()


def _chroot(root: Path, *command: str) -> None:
    # The mounts and any daemon that a package starts end with these namespaces.
    run("unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-c", _CHROOT, DEBS, root, *command)
