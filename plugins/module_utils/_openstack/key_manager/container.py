# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Barbican containers, which group secrets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from ..._engine.errors import Failure, InvalidInput, concerning, joined, quoted
from ..._engine.kind import Proposal
from ..._engine.marks import Marks, fingerprint
from ..._engine.plan import Action, Blocker
from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Link
from ..._engine.schema.values import Resource, Text, Values
from ..._engine.waiting import refreshed
from ..api.cloud import OpenStack
from ..api.quotas import Counted
from . import payload, pem
from .base import KEY_MANAGER_NAME, MARK_STORE, BarbicanKind, BarbicanQuery
from .metadata import MARK_PREFIX
from .references import TO_SECRET, at_url, target_id
from .service import BARBICAN

_PARTS = {
    "certificate": "the certificate, which may be followed by its chain",
    "private_key": "the private key",
    "private_key_passphrase": "the passphrase of an encrypted key",
    "intermediates": "the certificate's chain",
    "public_key": "the public key",
}
# For each type but generic, the names that it requires, and the others that it allows.
_TYPES = {
    "certificate": (("certificate",), ("private_key", "private_key_passphrase", "intermediates")),
    "rsa": (("public_key", "private_key"), ("private_key_passphrase",)),
}
_MEMBER = Struct(
    (
        Field("name", Text(), "What the container calls it.", required=True),
        Field("secret", TO_SECRET, "The secret, or its URL.", required=True, wire="secret_ref"),
    )
)


def _part(name: str) -> Callable[[Resource], str | None]:
    return lambda container: next((one["secret_ref"] for one in container["secret_refs"] if one["name"] == name), None)


def _others(container: Resource) -> list[Resource]:
    return [one | {"name": one["name"] or ""} for one in container["secret_refs"] if one["name"] not in _PARTS]


def _members(values: Values) -> dict[str, Link]:
    parts = {name: values[name] for name in _PARTS if values.get(name)}
    return parts | {one["name"]: one["secret"] for one in values.get("secrets", ())}


class SecretContainer(BarbicanKind):
    name = "secret_container"
    summary = "Manage a container of secrets"
    details = (
        "Other secrets mean a new container, which is built before the old one goes. In a topology it follows a secret "
        "that is replaced, and its listeners and pools follow it.",
        "A private key that does not match its certificate is refused before any write.",
        "Deleting a container leaves its secrets. It is not deleted while a listener or pool of the project uses it, "
        "or while it has consumers.",
    )
    returned_as = "container"
    collection, plural, url_attribute = "/containers", "containers", "container_ref"
    usage = Counted(BARBICAN, "containers")
    sdk_class = "key_manager.v1.container.Container"
    fields = (
        KEY_MANAGER_NAME,
        Field(
            "type",
            Text(("generic", *_TYPES)),
            "Without it, a new container gets the one that fits its secrets.",
            Role.FIXED,
        ),
        *(
            Field(name, TO_SECRET, f"The secret with {what}.", Role.FIXED, read=_part(name), clearable=True)
            for name, what in _PARTS.items()
        ),
        Field(
            "secrets",
            ListOf(_MEMBER, key=lambda member: member["name"]),
            "The exact secrets under other names, which only a V(generic) container takes.",
            Role.FIXED,
            read=_others,
        ),
    )

    def prepare(self, values: Values) -> Values:
        for name in (one["name"] for one in values.get("secrets", ()) if one["name"] in _PARTS):
            raise InvalidInput(f"secrets: give {quoted(name)} with the option of that name.")
        return values

    # Reading.

    def mark_place(self, resource: Resource) -> tuple[str, str] | None:
        """A container has no metadata. Its marks are on one of its secrets, under a key that needs no id.

        So they can be written before the container exists, and no kill leaves it without them.
        """
        members = sorted((one["name"] or "", at_url(one["secret_ref"])["id"]) for one in resource["secret_refs"])
        digest = fingerprint(resource["name"], resource["type"], members, digits=12)
        return (members[0][1], f"{MARK_PREFIX}{digest}-") if members else None

    def with_details(self, cloud: OpenStack, row: Resource) -> Resource:
        return row | self.stored_marks(cloud, row)

    # Planning.

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if resource:
            return values
        if not (members := _members(values)):
            raise InvalidInput("creating it requires at least one secret.")
        if len(set(map(target_id, members.values()))) < len(members):
            raise InvalidInput("Barbican takes each secret only once in a container. Give each part its own.")
        fitting = [name for name, (must, may) in _TYPES.items() if {*must} <= members.keys() <= {*must, *may}]
        container_type = values.get("type") or next(iter(fitting), "generic")
        if container_type in _TYPES and container_type not in fitting:
            must, may = map(joined, _TYPES[container_type])
            raise InvalidInput(f"type {container_type} requires {must}, and takes nothing else but {may}.")
        return values | {"type": container_type}

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        if proposal.action is Action.CREATE and proposal.values["type"] == "certificate":
            try:
                _check_pair(cloud, proposal.values)
            except InvalidInput as error:
                yield Blocker(str(error))
        if proposal.deletes and (consumers := proposal.resource.get("consumers")):
            names = joined([f"{one['name']} at {one['URL']}" for one in consumers])
            yield Blocker(f"it is in use by {names}. Delete that first, or take it off the container's consumers.")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return super().draft(cloud, values) | self.body(values)

    # Writing.

    def body(self, values: Values) -> dict[str, Any]:
        members = [{"name": name, "secret_ref": str(link)} for name, link in _members(values).items()]
        return {"name": values["name"], "type": values.get("type"), "secret_refs": members}

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        body = self.body(values)
        MARK_STORE.write(cloud, self, self.with_details(cloud, body), marks)
        return refreshed(cloud, self, at_url(cloud.post(BARBICAN, self.collection, body)[self.url_attribute]))

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        super().delete(cloud, resource, values)
        with suppress(Failure):  # the marks of a container that is gone mean nothing
            twins = cloud.where(self.listing(cloud), name=resource["name"]) if self.marks(resource) else []
            if self.mark_place(resource) not in map(self.mark_place, twins):  # one with the same secrets shares them
                MARK_STORE.write(cloud, self, resource, {})

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return self.shown(resource, {name: name for name in ("type", "secret_refs", "consumers", "creator_id")})


def _check_pair(cloud: OpenStack, values: Values) -> None:
    """As far as the payloads are known, and in PEM form."""
    names = [name for name in ("certificate", "private_key", "private_key_passphrase") if values.get(name)]
    data = {name: payload.behind(cloud, values[name]) or b"" for name in names}
    if "private_key" not in data or not all(data.values()) or pem.as_text(data["private_key"]) is None:
        return
    with concerning("certificate"):
        if not (certificates := pem.certificates_in(data["certificate"])):
            raise InvalidInput("holds no certificate in PEM form.")
    with concerning("private_key"):
        if not pem.is_pair(
            certificates[0], pem.private_key_in(data["private_key"], data.get("private_key_passphrase"))
        ):
            raise pem.mismatch(certificates[0])


class SecretContainerInfo(BarbicanQuery):
    name = "secret_container_info"
    summary = "List containers of secrets"
    kind, returned_as = "secret_container", "containers"
