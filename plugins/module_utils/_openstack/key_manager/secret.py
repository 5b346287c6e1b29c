# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Barbican secrets."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..._engine.applying.operations import retry_uncertain
from ..._engine.errors import Conflict, Failure, InvalidInput, ServiceError, joined
from ..._engine.kind import Proposal
from ..._engine.marks import SUCCEEDS, TRIAL, Marks
from ..._engine.plan import Action, Blocker
from ..._engine.schema.containers import MapOf
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Note, Role
from ..._engine.schema.moment import Moment, has_passed
from ..._engine.schema.pending import PENDING, is_pending
from ..._engine.schema.values import Integer, Resource, Text, Values, without
from ..._engine.traits import Resumable
from ..._engine.waiting import refreshed
from ..api.cloud import OpenStack
from ..api.quotas import Counted
from ..api.reads import once
from ..api.rest import rest_kind
from . import payload
from .base import KEY_MANAGER_NAME, MARKS, BarbicanKind, BarbicanQuery
from .metadata import MARK_PREFIX, Key, as_keys, change_keys, read_metadata, without_marks
from .references import CONTAINER, at_url
from .service import BARBICAN
from .users import in_use

FIXED = Role.FIXED
_OPAQUE = "opaque"
_PAYLOAD: Note[bytes] = Note("payload", b"")
_ATTRIBUTES = ("name", "secret_type", "algorithm", "bit_length", "mode", "expiration")


class Secret(BarbicanKind, Resumable):
    name = "secret"
    summary = "Manage a secret of the key manager"
    details = (
        "The payload is read back and compared, and appears in no result, diff, plan, report or export.",
        "Barbican cannot change a payload, so another one needs O(allow_replace). The new secret is built first. In a "
        "topology the containers, listeners and pools that use the old one then move, and the old one goes last.",
        "A secret is not deleted while it has consumers, or while a container, listener or pool uses it.",
    )
    collection, plural, url_attribute = "/secrets", "secrets", "secret_ref"
    usage = Counted(BARBICAN, "secrets")
    sdk_class = "key_manager.v1.secret.Secret"
    holds_data = True
    fields = (
        KEY_MANAGER_NAME,
        *payload.FIELDS,
        Field(
            "secret_type",
            Text((_OPAQUE, "certificate", "private", "public", "passphrase", "symmetric")),
            "What the payload is. Of a PEM file, V(certificate) keeps no key and V(private) only the key. A "
            "V(passphrase) loses the line end after it.",
            FIXED,
            default=_OPAQUE,
        ),
        Field(
            "payload_content_type",
            Text((payload.TEXT, payload.BINARY)),
            "Without it, a new secret gets the one that fits its payload.",
            FIXED,
            read=payload.content_type_of,
        ),
        Field("algorithm", Text(), "The algorithm that it is for, such as V(aes).", FIXED),
        Field("bit_length", Integer(1, 32767), "The length of the key.", FIXED),
        Field("mode", Text(), "The mode that it is for, such as V(cbc).", FIXED),
        Field("expiration", Moment(), "When Barbican stops giving it out, in ISO 8601. Without a zone, in UTC.", FIXED),
        Field("metadata", MapOf(keys=Key()), "The exact metadata. Keys are in lower case."),
        Field(
            "stored_payload",
            Text(),
            "A digest of its payload.",
            FIXED,
            facet=payload.Content(),
            secret=True,
            option=False,
            described=False,
        ),
    )

    def prepare(self, values: Values) -> Values:
        payload.check_sources(values)
        return values

    # Reading.

    def mark_place(self, resource: Resource) -> tuple[str, str]:
        return resource["id"], MARK_PREFIX

    def with_details(self, cloud: OpenStack, row: Resource) -> Resource | None:
        if not (found := once(cloud, read_metadata, row["id"])):
            return None
        row = row | self.stored_marks(cloud, row)
        if "metadata" in found:
            row["metadata"] = without_marks(found["metadata"])
        # A secret without a payload is what an interrupted creation leaves, perhaps before it had any mark. Another
        # user's may be the first of Barbican's two steps.
        is_own = row.get("creator_id") == cloud.user_id or row.get(MARKS)
        if is_own and not payload.content_type_of(row) and payload.stored(cloud, row) == b"":
            row[MARKS] = row.get(MARKS, {}) | {SUCCEEDS: TRIAL}
        return row

    def is_unfinished(self, resource: Resource, values: Values) -> bool:
        return self.marks(resource).get(SUCCEEDS) == TRIAL

    # Planning.

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        sources = payload.sources(values)
        if not sources and not resource:
            raise InvalidInput("creating it requires one of: payload, payload_file, certificate, certificate_file.")
        if not sources or "stored_payload" in values:  # a run stores the files as its plan read them
            return values
        if any(is_pending(values[option]) for option in sources):
            return values | {"stored_payload": PENDING}
        secret_type = values.get("secret_type") or (resource or {})["secret_type"]
        data = payload.declared(cloud, values, secret_type)
        if not resource and values.get("payload_content_type") == payload.TEXT and not payload.is_text(data):
            raise InvalidInput(f"the payload is no text, so `payload_content_type` must be {payload.BINARY}.")
        return values | {"stored_payload": payload.digest(data, secret_type)} | _PAYLOAD.set(data)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        expiration = proposal.values.get("expiration")
        if proposal.action is Action.CREATE and has_passed(expiration):
            yield Blocker(f"its expiration, {expiration} UTC, has passed. Give a later one.")
        if proposal.deletes:
            yield from self._holders(cloud, proposal.resource)
            yield from self._consumers(cloud, proposal.resource)

    def _holders(self, cloud: OpenStack, secret: Resource) -> Iterator[Blocker]:
        kind = rest_kind(cloud, CONTAINER)
        for container in cloud.where(kind.listing(cloud)):
            members = kind.references(kind.describe(cloud, container))
            yield from (in_use(kind.name, container, f.name) for f, ref, link in members if link.id == secret["id"])

    def _consumers(self, cloud: OpenStack, secret: Resource) -> Iterator[Blocker]:
        """Cinder and Glance register there. An older Barbican refuses the microversion, or ignores it."""
        try:
            consumers = cloud.request(BARBICAN, "GET", self.url(secret), microversion="1.1").get("consumers")
        except ServiceError as error:
            if error.status not in (404, 406):
                raise
            return
        if consumers:
            names = joined([f"{one['service']} {one['resource_type']} {one['resource_id']}" for one in consumers])
            yield Blocker(f"it is in use by {names}. Delete that first, or take it off the secret's consumers.")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        given = {name: values[name] for name in (*_ATTRIBUTES, "metadata") if name in values}
        return super().draft(cloud, values) | given | {payload.PAYLOAD: _PAYLOAD.of(values) or None}

    # Writing.

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        """No call stores both metadata and a payload. That comes last, so that no whole secret lacks its marks."""
        secret, data = self._create_empty(cloud, values), _PAYLOAD.of(values)
        content_type = values.get("payload_content_type") or (payload.TEXT if payload.is_text(data) else payload.BINARY)
        try:
            if metadata := values.get("metadata", {}) | as_keys(marks, MARK_PREFIX):
                cloud.put(BARBICAN, self.url(secret, "metadata"), {"metadata": metadata})
            with suppress(Conflict):  # an attempt whose answer was lost has stored it
                headers = {"Content-Type": content_type}
                cloud.send(BARBICAN, "PUT", self.url(secret), headers=headers, stream=lambda: data)
        except ServiceError:
            with suppress(Failure):  # or else the next run does
                cloud.remove(BARBICAN, self.url(secret))
            raise
        return refreshed(cloud, self, secret)

    def _create_empty(self, cloud: OpenStack, values: Values) -> Resource:
        body = {name: values[name] for name in _ATTRIBUTES if name in values}
        known = {one["id"] for one in cloud.where(self.listing(cloud), name=values["name"])}
        is_sent = False

        def look() -> Resource | None:
            """For the secret of an attempt whose answer was lost."""
            found = self.find(cloud, {"name": values["name"]})
            return next((one for one in found if one["id"] not in known and self.is_unfinished(one, values)), None)

        def attempt() -> Resource:
            nonlocal is_sent
            cloud.store.forget()
            made, is_sent = look() if is_sent else None, True
            return made or at_url(cloud.post(BARBICAN, self.collection, body)[self.url_attribute])

        return retry_uncertain(cloud, attempt, look)

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        change_keys(cloud, resource["id"], delta.current["metadata"], delta.changed["metadata"])

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        attributes = {name: name for name in (*_ATTRIBUTES, "content_types", "creator_id", "metadata")}
        return self.shown(resource, without(attributes, "expiration") | {"expires_at": "expiration"})


class SecretInfo(BarbicanQuery):
    name = "secret_info"
    summary = "List secrets of the key manager, without their payloads"
    kind, returned_as = "secret", "secrets"
