# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Puts elements into Pacemaker's configuration, and leaves the others."""

from __future__ import annotations

from collections.abc import Sequence
from xml.etree import ElementTree

from .host import Host, HostError, wait_until
from .masking import masked_diff


def converge(host: Host, configuration: str) -> None:
    current = _current(host)
    for name, before, after in merge(current, ElementTree.fromstring(configuration)):
        host.change(f"set {name}", masked_diff(name, before, after))
    if host.changes and not host.check_mode:
        text = ElementTree.tostring(current, encoding="unicode")
        host.run("cibadmin", "--replace", "--scope", "configuration", "--xml-pipe", stdin=text)


def keep_members(host: Host, members: Sequence[str]) -> None:
    for node in _current(host).findall("nodes/node"):
        if (
            (name := str(node.get("uname"))) not in members
            and node.get("type") != "remote"
            and host.change(f"forget {name}")
        ):
            host.run("crm_node", "--force", "--remove", name)


def merge(current: ElementTree.Element, wanted: ElementTree.Element) -> list[tuple[str, str, str]]:
    """Change `current`, and return the id of each changed element with its text before and after."""
    changed = []
    for wanted_section in wanted:
        section = current.findall(wanted_section.tag)[0]
        for element in wanted_section:
            found = section.find(f"*[@id='{element.get('id')}']")
            if (before := "" if found is None else _canonical(found)) != _canonical(element):
                changed.append((str(element.get("id")), before, _canonical(element)))
                section[:] = [*(other for other in section if other is not found), element]
    return changed


def _canonical(element: ElementTree.Element) -> str:
    return ElementTree.canonicalize(ElementTree.tostring(element), strip_text=True).replace("><", ">\n<")


def _current(host: Host) -> ElementTree.Element:
    """Wait for a coordinator, whose election would overwrite an earlier change."""

    def has_coordinator() -> bool:
        query = host.attempt("cibadmin", "--query")
        cib = ElementTree.fromstring("<none/>" if query.code else query.output)
        return bool(cib.get("dc-uuid")) and cib.get("have-quorum") in ("1", "true")

    if not wait_until(has_coordinator, 180, pause=1):
        raise HostError("Pacemaker has no majority. See `journalctl -u corosync -u pacemaker`.")
    return ElementTree.fromstring(host.run("cibadmin", "--query")).findall("configuration")[0]
