# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Categories: key and value pairs that exist by themselves, and that machines and images refer to by id."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..._engine.errors import Conflict, Failure, InvalidInput, ServiceError, quoted
from ..._engine.kind import Order
from ..._engine.marks import PREFIX, Marks, MarkStore, is_mark
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Resource, Text, Values
from ..._engine.store import Filters
from ..base import PrismKind
from ..client import Request
from ..cloud import Nutanix, equal
from ..failures import NO_ACCESS_DATA
from ..marks import of_category
from .project import Project

CATEGORIES = "/api/prism/v4.0/config/categories"

_PURPOSE = "Marks what the Ansible collection plumbline.cloud manages."
_CATEGORIES_WITH_PROJECTS = "/api/prism/v4.4/config/categories"


def post_category(cloud: Nutanix, body: Resource, project: str = "", *, is_notice: bool = False) -> Resource:
    """A project's administrator may create a category only in a project: the given one, or the only one they have."""

    def post(path: str, sent: Resource) -> Resource:
        request = Request("POST", path, sent, writes=True, is_notice=is_notice, expects="data")
        return dict(cloud.send(request).body["data"])

    try:
        return post(CATEGORIES, body)
    except ServiceError as refusal:
        if refusal.code != NO_ACCESS_DATA or not (project := project or _only_project(cloud)):
            raise
        try:
            return post(_CATEGORIES_WITH_PROJECTS, body | {"projectExtId": project})
        except ServiceError as error:
            # A release without that API has no such categories, so the first answer names the cause.
            raise (refusal if error.status == 404 else error) from None


def _only_project(cloud: Nutanix) -> str:
    with suppress(ServiceError):
        if len(projects := Project().everything(cloud.view())) == 1:
            return str(projects[0]["id"])
    return ""


@dataclass(frozen=True)
class CategoryRef(Ref):
    """Text such as "Environment:Dev", a mapping with `key` and `value`, or a mapping of one key to its value."""

    kind: str = "category"

    shape = "raw"

    def parse(self, given: Any) -> str:
        if isinstance(given, Mapping):
            pairs = [(given["key"], given["value"])] if given.keys() == {"key", "value"} else list(given.items())
            if len(pairs) != 1:
                raise InvalidInput("must be text such as 'Environment:Dev', or a mapping with `key` and `value`.")
            given = ":".join(map(Text().parse, pairs[0]))
        if is_mark(text := super().parse(given)):
            raise InvalidInput(f"keys that start with {PREFIX!r} are ownership marks, and cannot be given.")
        return text


class _StandsFor(MarkStore):
    """A category that is a mark goes with the cluster that it stands for."""

    def read(self, resource: Resource) -> Marks:
        return of_category(resource["key"], resource["value"])


class Category(PrismKind):
    name = "category"
    path = CATEGORIES
    mark_store = _StandsFor()
    fields = (Field("name", Text(), "Its key and value, as in V(Environment:Dev).", Role.KEY, required=True),)

    def condition(self, filters: Filters) -> str:
        return equal(**{name: filters[name] for name in ("key", "value") if name in filters})

    def reshape(self, cloud: Nutanix, answer: Resource) -> Resource:
        name = cloud.category_names[answer["extId"]] = f"{answer['key']}:{answer['value']}"
        return super().reshape(cloud, answer) | {"name": name}

    def order(self, values: Values) -> Order:
        return Order(outlasts=("machine", "image", "sharing"))  # Prism Central refuses to delete one that is in use

    def names(self, cloud: Nutanix, ids: Collection[str]) -> list[str]:
        """The names of those that this user can see. The list is read again only for an id that is new."""
        with cloud.naming_categories:
            if set(ids) - cloud.category_names.keys():
                self.everything(cloud.view())
                cloud.category_names |= dict.fromkeys(set(ids) - cloud.category_names.keys(), "")
        return [name for name in map(cloud.category_names.__getitem__, ids) if name]

    def add(self, cloud: Nutanix, key: str, value: str, description: str, project: str = "") -> Resource:
        """Raises Conflict if the pair exists. Prism Central decides that, so of two who race only one succeeds."""
        return post_category(cloud, {"key": key, "value": value, "description": description}, project)

    def ensure(self, cloud: Nutanix, key: str, value: str, project: str, purpose: str = _PURPOSE) -> str:
        """The id of a pair, which is created if need be."""

        def known() -> str:
            return next((one for one, name in cloud.category_names.copy().items() if name == f"{key}:{value}"), "")

        def read() -> str:
            cloud.view().where(self.source(cloud, {}), key=key, value=value)
            return known()

        with cloud.naming_categories:
            try:
                return (
                    known() or read() or str(self.reshape(cloud, self.add(cloud, key, value, purpose, project))["id"])
                )
            except Conflict as error:
                if found := read():
                    return found
                raise Failure(f"{error} Does {quoted(f'{key}:{value}')} exist in another letter case?") from None

    def delete(self, cloud: Nutanix, resource: Resource, values: Values) -> None:
        super().delete(cloud, resource, values)
        cloud.category_names.pop(resource["id"], None)


CATEGORY = Category()
