# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Nova keypairs, which belong to a user and not to a project."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput, concerning, quoted
from ..._engine.files import can_create, read_text
from ..._engine.kind import Proposal, Tenancy
from ..._engine.plan import Action, Blocker
from ..._engine.schema.declaration import STATE
from ..._engine.schema.fields import Field, Note, Role, Unset
from ..._engine.schema.values import Integer, Path, Resource, Text, Values
from ..._engine.store import Filters
from ..api.cloud import OpenStack, path
from ..api.info import NAME_PATTERN, KindQuery
from ..api.paging import list_all
from ..api.rest import Listing, rest_kind
from .base import NovaKind
from .private_keys import GeneratedKey, generate_key, store_key, stored_public_key
from .public_keys import LONGEST_KEY, PublicKey
from .service import NOVA

_KEY = PublicKey(longest=LONGEST_KEY)
_PRIVATE_FILE = "private_key_file"
_GENERATED = Note[GeneratedKey | None]("generated key", None)


class Keypair(NovaKind):
    name = "keypair"
    summary = "Import or generate an SSH keypair"
    details = (
        "Without a public key, a new keypair is generated, and its private key is written to O(private_key_file).",
        "A topology generates no key without that option. A task then returns the private key once, as C(private_key) "
        "in RV(keypair), and stores it nowhere. Set C(no_log) on such a task.",
    )
    service = replace(NOVA, id_attribute="name")
    collection, singular, plural = "/os-keypairs", "keypair", "keypairs"
    sdk_class = "compute.v2.keypair.Keypair"
    tenancy = Tenancy.USER
    can_be_renamed = False
    fields = (
        Field("name", Text(), "The name, matched exactly.", Role.KEY, required=True),
        Field(
            "public_key",
            _KEY,
            "An OpenSSH public key. Its comment and line ending are not compared.",
            Role.FIXED,
            unset=Unset.REFUSED,
        ),
        Field("public_key_file", Path(), "A file that holds the public key.", Role.SETTING, unset=Unset.REFUSED),
        Field(
            _PRIVATE_FILE,
            Path(),
            "Where a generated private key is written, with mode 0600, before the cloud is asked. The key is then not "
            "returned. A file that exists is never overwritten: the keypair must have the public half of its key.",
            Role.SETTING,
            unset=Unset.REFUSED,
        ),
        replace(
            STATE,
            type=Text(("present", "absent", "replace")),
            doc="Whether the keypair should exist. V(replace) is V(present) with O(allow_replace=true).",
        ),
    )

    def prepare(self, values: Values) -> Values:
        if len(sources := [name for name in ("public_key", "public_key_file", _PRIVATE_FILE) if name in values]) > 1:
            raise InvalidInput(f"give {sources[0]} or {sources[1]}, not both.")
        file = values.pop("public_key_file", None)
        if file and values.get("state") != "absent":
            with concerning("public_key_file"):
                values["public_key"] = _KEY.parse(read_text(file, LONGEST_KEY))
        if _PRIVATE_FILE in values and values.get("state") != "absent":
            with concerning(_PRIVATE_FILE):
                if public_key := stored_public_key(values[_PRIVATE_FILE]):
                    values["public_key"] = public_key
        return values | ({"state": "present", "allow_replace": True} if values.get("state") == "replace" else {})

    def reshape(self, row: Resource) -> Resource:
        keypair: Resource = row.get("keypair", row)  # a listing wraps each one
        return keypair

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        if "name" in filters:
            return list(filter(None, [self.fetch(cloud, self.collection + path(filters["name"]))]))
        return super().list_rows(cloud, listing, filters)

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        """A key is generated only when it is about to be sent, so that no plan holds one."""
        if resource and _PRIVATE_FILE in values and "public_key" not in values:
            cloud.warn(
                f"keypair {quoted(values['name'])} exists, but {values[_PRIVATE_FILE]} does not, so its key was not "
                "compared. The cloud cannot give the private key back."
            )
        if resource or "public_key" in values or not cloud.writable:
            return values
        key = generate_key()
        if _PRIVATE_FILE not in values:
            return values | {"public_key": key.public} | _GENERATED.set(key)
        with concerning(_PRIVATE_FILE):
            return values | {"public_key": store_key(key, values[_PRIVATE_FILE])}

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        if proposal.action is not Action.CREATE or "public_key" in proposal.values:
            return
        file = proposal.values.get(_PRIVATE_FILE)
        if file and not can_create(file):
            yield Blocker(f"{_PRIVATE_FILE}: the directory of {file} does not exist, or cannot be written to.")
        elif not file and proposal.owner:
            yield Blocker(
                "a key would be generated, but a topology never returns a private key. "
                f"Give `{_PRIVATE_FILE}` to keep it in, or import a key with `public_key` or `public_key_file`."
            )

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        key = _GENERATED.of(values)
        private_key = key.private if key and _KEY.matches(key.public, resource["public_key"]) else None
        return super().present(cloud, resource, values) | {"private_key": private_key}


class KeypairInfo(KindQuery):
    name = "keypair_info"
    summary = "List keypairs"
    kind, returned_as = "keypair", "keypairs"
    fields = (
        NAME_PATTERN,
        Field("user_id", Text(), "The id of another user whose keypairs to list, for admins.", Role.SETTING),
        Field("limit", Integer(least=1), "Return at most this many.", Role.SETTING),
        Field("marker", Text(), "Start after the keypair with this name.", Role.SETTING),
    )

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        params: Values = {name: values[name] for name in ("user_id", "marker") if name in values}
        if not params:
            return super().resources(cloud, values)
        kind = rest_kind(cloud, self.kind)
        rows = map(kind.normalize, list_all(cloud, kind.service, kind.collection, kind.plural, params))
        return [row for row in rows if values.get("name") in (None, row["name"])]
