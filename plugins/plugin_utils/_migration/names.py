# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which collection's module a name in a task or in `module_defaults` means."""

from __future__ import annotations

import importlib
import re
from collections.abc import Iterator, Sequence, Set
from functools import cache
from typing import NamedTuple

from ansible.plugins.loader import module_loader

from .differences import OURS, THEIRS, peer

GROUP = "group"
OUR_GROUP = f"group/{OURS}.openstack"
SHARE_NO_NAME = ("ansible.", "community.general")  # so these need not be installed to rule them out

_THEIR_GROUPS = (f"group/{THEIRS}.openstack", f"group/{THEIRS}.os", "group/os", "group/ansible.builtin.os")
# `openstack.cloud.name` and `openstack.cloud.region` are variables of the inventory.
_MENTION = re.compile(
    r"(?:(?<![\w.-])|(?<=ansible_collections\.))openstack\.cloud\b(?!-|\.(?:name|region)\b)"
    r"|ansible_collections/openstack/cloud|ansible-collections?-openstack|group/(?:ansible\.builtin\.)?os\b"
    r"""|\bplugin["']?\s*:\s*["']?openstack(?![\w.])"""
    r"""|\b(?:module_name|module|action|local_action)["']?\s*[:=]\s*["']?(?:ansible\.\w+\.)?(?P<run>os_\w+)"""
    r"""|^[-\s]*(?:ansible\.\w+\.)?(?P<key>os_\w+):\s*$"""
)
_TELLING_WORDS = (THEIRS.encode(), OURS.encode(), b"group/os", b"builtin.os", b"collections-openstack")
_SHORT_PLUGIN = re.compile(rb"""plugin["']?\s*:\s*["']?openstack""")
_OLD_NAME = re.compile(rb"os_(?<!\wos_)\w+")  # a pattern that starts with plain text is searched much faster
_OLD_PREFIX = re.compile(rf"^(ansible\.builtin|ansible\.legacy|{re.escape(THEIRS)})\.(?=os_)")


class Meaning(NamedTuple):
    collection: str
    module: str
    doubt: str = ""  # why it may be another collection's after all


def meaning(name: str, collections: Sequence[str], local_modules: Set[str]) -> Meaning | None:
    """None for a name that has nothing to do with OpenStack."""
    old = _OLD_PREFIX.sub("", name)
    if old in peer().old_names and (old not in local_modules or name.startswith((THEIRS, "ansible.builtin"))):
        return Meaning(THEIRS, peer().old_names[old])
    collection, dot, module = name.rpartition(".")
    if dot:
        return Meaning(collection, module) if collection in (OURS, THEIRS) else None
    if name not in peer().modules:
        return None
    rival = None
    for collection in collections:
        if collection == THEIRS:
            doubt = f"`{name}` may be a module of {rival}, which comes first in `collections`. Write its full name."
            return Meaning(THEIRS, name, doubt if rival else "")
        has_it = name in local_modules if collection == "ansible.legacy" else _has(collection, name)
        if has_it:
            return Meaning(collection, name)
        if has_it is None:
            rival = rival or collection
    return Meaning(rival, name) if rival else None


def mentions_in(line: str) -> Iterator[re.Match[str]]:
    for found in _MENTION.finditer(line):
        old_name = found["run"] or found["key"]
        if not old_name or old_name in peer().old_names:
            yield found


def has_a_name(data: bytes) -> bool:
    """A quick test that lets through every file in which a name of either collection may have an effect."""
    if any(word in data for word in _TELLING_WORDS) or _SHORT_PLUGIN.search(data):
        return True
    return any(name.decode() in peer().old_names for name in _OLD_NAME.findall(data))


def defaults_target(name: str, local_modules: Set[str]) -> str | None:
    """The module of openstack.cloud that a key of `module_defaults` is for, or GROUP. `collections` has no say here."""
    if name in _THEIR_GROUPS:
        return GROUP
    found = meaning(name, (), local_modules)
    return found.module if found and found.collection == THEIRS else None


@cache
def _has(collection: str, module: str) -> bool | None:
    """None if the collection is not installed."""
    if collection.startswith(SHARE_NO_NAME):
        return False
    if not re.fullmatch(r"\w+\.\w+", collection):
        return None
    try:
        importlib.import_module(f"ansible_collections.{collection}")
    except ImportError:
        return None
    return bool(module_loader.has_plugin(f"{collection}.{module}"))
