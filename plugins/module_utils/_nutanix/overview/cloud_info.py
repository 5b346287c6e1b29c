# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a Prism Central offers, and what the kinds would refuse there."""

from __future__ import annotations

from functools import partial
from typing import Any

from ..._engine.findings import OFFERED, RETURNS, Finding, finding, probed
from ..._engine.provider import Query
from ..._engine.schema.values import Values
from ..base import PrismKind
from ..client import Request
from ..cloud import Nutanix
from ..infrastructure.prism_element import CLUSTERS, is_central, version_of
from ..vmm.machine_creation import VMS_WITH_PROJECTS
from ..vmm.user_data import wants_header
from ..vmm.volume_groups import VOLUME_GROUPS

_LISTED = ("machine", "image", "category", "subnet", "prism_element")


class CloudInfo(Query[Nutanix]):
    name = "nutanix_cloud_info"
    summary = "Tell what a Prism Central offers, and which options would be refused"
    details = (
        "Reads the releases of Prism Central and its Prism Elements, and tries each API that the modules use.",
        "The playbook C(plumbline.cloud.nutanix_verify) prints the result.",
    )
    fields = ()
    returned_as, returns = "findings", RETURNS

    def answer(self, cloud: Nutanix, values: Values) -> list[dict[str, Any]]:
        def list_kind(name: str) -> None:
            cloud.kinds[name].everything(cloud)

        def try_projects() -> None:
            _peek(cloud, VMS_WITH_PROJECTS)
            list_kind("project")

        listable = [kind for name in _LISTED if isinstance(kind := cloud.kinds[name], PrismKind)]
        kinds = {kind.name: probed("kind", kind.name, partial(_peek, cloud, kind.path)) for kind in listable}
        return [
            *(_releases(cloud) if kinds["prism_element"]["state"] == OFFERED else ()),
            *kinds.values(),
            probed("kind", "volume_group", partial(_peek, cloud, VOLUME_GROUPS)),
            probed("option", "template.project", try_projects),
            probed("option", "template.gpus", partial(list_kind, "gpu")),
            probed("option", "template.data_disks.storage_container", partial(list_kind, "storage_container")),
        ]


def _peek(cloud: Nutanix, path: str) -> None:
    cloud.send(Request("GET", path, query={"$limit": 1}, expects="metadata"))


def _releases(cloud: Nutanix) -> list[Finding]:
    found = []
    for one in cloud.pages(CLUSTERS):
        name = "Prism Central" if is_central(one) else f"Prism Element {one.get('name')}"
        caveat = ", which may mishandle user data without #cloud-config" if wants_header(one) else ""
        found.append(finding("service", name, detail=f"release {version_of(one) or 'unknown'}{caveat}"))
    return found
