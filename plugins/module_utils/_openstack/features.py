# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What needs a newer microversion than the oldest that is supported. Kinds refuse by it, and `cloud_info` tells it."""

from __future__ import annotations

from enum import Enum

from .._engine.plan import Blocker
from .api.cloud import OpenStack
from .api.service import Service
from .baremetal.service import IRONIC
from .compute.service import NOVA
from .share.service import MANILA
from .volume.service import CINDER


class Feature(Enum):
    MULTIATTACH = NOVA, "2.60", "server_volume.volume", "Attaching a multiattach volume"
    GROUP_RULES = NOVA, "2.64", "server_group.rules", "rules"
    BOOT_VOLUME_TYPE = NOVA, "2.67", "server.volume_type", "volume_type"
    CHANGING_TERMINATION = NOVA, "2.85", "server.terminate_volume", "Changing terminate_volume"
    SPARING_BOOT_VOLUME = (
        NOVA,
        "2.85",
        "server.terminate_volume",
        "Keeping a boot volume that is set to go with its server",
    )
    REBUILDING_VOLUME = NOVA, "2.93", "server_action.action", "Rebuilding a server that boots from a volume"
    GROWING_IN_USE = CINDER, "3.42", "volume.size", "Growing an attached volume"
    RESTORING = CINDER, "3.46", "volume.image", "Making a volume from the snapshot of a server that boots from one"
    BACKING_UP = CINDER, "3.43", "volume_backup.volume", "Taking a backup"
    RESTORING_BACKUP = CINDER, "3.47", "volume.backup", "Making a volume from a backup"
    NODE_CLEANING = IRONIC, "1.47", "baremetal_node.automated_clean", "automated_clean"
    NODE_OWNER = IRONIC, "1.50", "baremetal_node.owner", "owner"
    NODE_DESCRIPTION = IRONIC, "1.51", "baremetal_node.description", "description"
    NODE_LESSEE = IRONIC, "1.65", "baremetal_node.lessee", "lessee"
    DEPLOY_TEMPLATES = IRONIC, "1.55", "baremetal_deploy_template.steps", "A deploy template"
    BUILT_CONFIG_DRIVES = IRONIC, "1.56", "baremetal_node_action.config_drive", "A mapping as config_drive"
    CHANGING_ACCESS = MANILA, "2.88", "share_access.access_level", "Changing access_level"

    def __init__(self, service: Service, since: str, option: str, what: str) -> None:
        self.service, self.since, self.option, self._what = service, since, option, what

    def blockers(self, cloud: OpenStack) -> list[Blocker]:
        return cloud.needing(self.service, self.since, self._what)
