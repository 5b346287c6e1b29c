# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What uses a secret or a container. Barbican deletes either without asking, and Octavia registers as no consumer."""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.errors import NotOffered, ServiceError, quoted
from ..._engine.plan import Blocker
from ..._engine.schema.references import Target
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from .references import KIND
from .service import BARBICAN

OCTAVIA_KINDS = ("lb_listener", "lb_pool")
_ADVICE = "Change or remove that first. To renew what is in use, list both in one topology, where it is given by name."


def in_use(kind_name: str, user: Resource, option: str, *parents: Target) -> Blocker:
    return Blocker(
        f"it is in use by {kind_name} {quoted(user['name'])} ({user['id']}), as its {option}. {_ADVICE}",
        frozenset({(kind_name, user["id"]), *parents}),
        or_updating=(option,),
    )


def load_balancer_users(cloud: OpenStack, resource: Resource, acl_path: str) -> Iterator[Blocker]:
    if not cloud.offers("load-balancer"):
        return
    try:
        users = [(kind, row) for kind in map(cloud.kinds.__getitem__, OCTAVIA_KINDS) for row in kind.everything(cloud)]
    except NotOffered:
        return
    except ServiceError as error:
        if error.status != 403:
            raise
        # Octavia adds its own user to the ACL of whatever it is given.
        if cloud.get(BARBICAN, acl_path).get("read", {}).get("users"):
            yield Blocker(
                "its ACL names users, so a load balancer may use it, and Octavia shows this user none. "
                "Use credentials with Octavia's role."
            )
        return
    for kind, row in users:
        options = (field.name for field in kind.fields if "_container_ref" in field.name)
        for field, ref, link in kind.references(kind.read(cloud, row, options)):
            # A bare id does not say of which kind it is.
            if link.id == resource["id"] and resource[KIND] in ref.kinds:
                yield in_use(kind.name, row, field.name, ("loadbalancer", row["loadbalancer_id"]))
