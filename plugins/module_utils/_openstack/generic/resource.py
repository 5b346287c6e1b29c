# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Any resource that openstacksdk can manage, for the types that have no module of their own."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..._engine.errors import Failure, InvalidInput, NotFound, joined, quoted
from ..._engine.kind import Health, Kind, Proposal, Tenancy
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker, Loss
from ..._engine.schema.containers import ListOf
from ..._engine.schema.declaration import STATE, WAIT
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Resource, Text, Values, is_empty, without
from ..._engine.waiting import refreshed
from ..api.cloud import OpenStack
from .attributes import ATTRIBUTES, as_json, has_taken, is_secret, keeping_marks, masked, secrets_in
from .proxies import SERVICE, TYPE, SdkType, attribute_names, require_known
from .safeguards import deletion_blockers, deletion_losses

_PLAIN_NAME = re.compile(r"[\w .-]+", re.ASCII)  # Nova takes a name for a regular expression, and Glance splits one
_BUSY = re.compile(r"build|rebuild|pending(_\w+)?|\w+_in_progress|(?!running)[a-z_-]+ing")
_FAILED = re.compile(r"error(_\w+)?|killed|\w+_failed")
_PROJECT_NAMES = ("project_id", "tenant_id", "owner_id")
_IS_NEW = "is_new"


def _project_in(attributes: Values) -> str | None:
    return next((attributes[name] for name in _PROJECT_NAMES if isinstance(attributes.get(name), str)), None)


def _resource(values: Values, found: Any) -> Resource:
    shown = as_json(found.to_dict(computed=False))
    own_id = str(found.id)
    return {
        "id": own_id.rpartition("/")[2] if "://" in own_id else own_id,  # the SDK takes a secret's URL for its id
        "service": values["service"],
        "type": values["type"],
        "sdk_class": type(found),
        "attributes": shown,
        "project": _project_in(shown),
        "status": shown.get("provisioning_status") or shown.get("status") or "",
        "created_at": shown.get("created_at"),
    }


def _current(resource: Resource) -> dict[str, Any]:
    """The attributes under every name that a task may use. An image's further ones are among its properties."""
    shown = resource["attributes"]
    further = shown["properties"] if isinstance(shown.get("properties"), dict) else {}
    names = attribute_names(resource["sdk_class"]).items()
    return {**further, **{alias: shown[name] for alias, name in names if name in shown}, **shown}


def _with_name(sdk_type: SdkType, identity: Values) -> list[Resource]:
    name = str(identity["attributes"]["name"])
    found = [one for one in sdk_type.listed({"name": name} if _PLAIN_NAME.fullmatch(name) else {}) if one.name == name]
    if not found and sdk_type.has("find"):  # it also knows ids, and what listings hide
        with suppress(NotFound):
            found = [sdk_type.call("find", name, ignore_missing=False)]
    return [_resource(identity, one) for one in found]


def _with_attributes(sdk_type: SdkType, identity: Values) -> list[Resource]:
    """The SDK and the services pass over filters that they do not know, so each match is checked."""
    key = identity["attributes"]
    if resource_class := sdk_type.resource_class({}):
        advice = "Without an id or a name, every attribute serves to find the resource."
        require_known("attributes", list(key), set(attribute_names(resource_class)), advice)
    ids = {name: value for name, value in key.items() if isinstance(value, str) and name.endswith("_id")}
    rows = [_resource(identity, one) for one in sdk_type.listed(ids)]
    return [row for row in rows if ATTRIBUTES.matches(key, ATTRIBUTES.load(_current(row)))]


class AnyResource(Kind[OpenStack]):
    name = "resource"
    summary = "Manage any resource that openstacksdk knows"
    details = (
        "Prefer a type's own module, which takes names for references and can be listed in a topology.",
        "The resource is found by the C(id) in O(attributes), or else by the C(name), or else by all that are not "
        "null. Only an id reaches into another project, unless O(attributes) has that C(project_id).",
        "It is not deleted where its own module would refuse, as when it is protected or in use, or would take data "
        "along. Marks are neither compared nor removed.",
        "Attributes such as passwords are masked in results, diffs and errors. One that the cloud never shows is "
        "written in every run, unless it is in O(non_updateable_attributes).",
    )
    is_action, tenancy = True, Tenancy.CLOUD
    deletable_while_busy = True
    fields = (
        SERVICE,
        TYPE,
        Field(
            "attributes",
            ATTRIBUTES,
            "The attributes, as openstacksdk names them. Here null is a value, which clears an attribute.",
            required=True,
            secrets_in=secrets_in,
        ),
        Field(
            "updateable_attributes",
            ListOf(Text()),
            "The only attributes that are compared with an existing resource.",
            Role.SETTING,
        ),
        Field(
            "non_updateable_attributes",
            ListOf(Text()),
            "Attributes that are used on creation, and never compared.",
            Role.SETTING,
        ),
        STATE,
        replace(WAIT, doc="Wait until its status is no longer a passing one, or until it is gone.", default=False),
    )

    def prepare(self, values: Values) -> Values:
        for name in ("id", "name", *_PROJECT_NAMES):
            if is_empty(values["attributes"].get(name, name)):
                raise InvalidInput(f"attributes: {name} must not be empty, as it finds the resource.")
        if not self.identity(values)["attributes"]:
            raise InvalidInput("attributes: give an id, a name, or other attributes that find the resource.")
        return values

    def identity(self, values: Values) -> Values:
        given = values["attributes"]
        if "id" in given:
            key = {"id": given["id"]}
        elif "name" in given:
            key = {name: given[name] for name in ("name", *_PROJECT_NAMES) if name in given}
        else:
            key = {name: value for name, value in given.items() if value is not None and not is_secret(name)}
        return {"service": values["service"], "type": values["type"], "attributes": key}

    def label(self, values: Values) -> str:
        given, key = values["attributes"], masked(self.identity(values)["attributes"])
        text = given.get("name") or given.get("id") or " ".join(f"{name}={value}" for name, value in key.items())
        return f"{values['service']}.{values['type']} {text}"

    # Reading.

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        key = identity["attributes"]
        if "id" in key:
            return list(filter(None, [self.refresh(cloud, identity | {"id": key["id"]})]))
        rows = (_with_name if "name" in key else _with_attributes)(SdkType(cloud, identity), identity)
        project = _project_in(key) or cloud.token_project
        own = [
            one for one in rows if not project or one["project"] in (None, "", project) or one["id"] == key.get("name")
        ]
        if rows and not own:
            cloud.warn(
                f"{self.label(identity)} exists only in other projects, as {joined([row['id'] for row in rows])}. "
                "To manage one of those, give its `id` or `project_id`."
            )
        if len(own) != 1:
            return own
        if not (whole := self.refresh(cloud, own[0])):  # a listing may show less of a resource
            raise Failure(f"{own[0]['id']} is listed, but cannot be read by that id. If it has just gone, run again.")
        return [whole]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        try:
            found = SdkType(cloud, resource).call("get", resource["id"])
        except NotFound:
            return None
        return _resource(resource, found) | {_IS_NEW: resource.get(_IS_NEW, False)}

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        """What was just created is not updated, as many attributes are taken on creation and never shown."""
        return {} if resource.get(_IS_NEW) else {"attributes": _current(resource)}

    def describe(self, cloud: OpenStack, resource: Resource) -> Values:
        shown = ATTRIBUTES.load(resource["attributes"])
        return {"attributes": {name: value for name, value in shown.items() if value not in (None, "", [], {})}}

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        """Nothing tells which attributes a creation would take."""
        return {}

    def health(self, resource: Resource) -> Health:
        status = str(resource["status"]).lower()
        return Health.FAILED if _FAILED.fullmatch(status) else Health.BUSY if _BUSY.fullmatch(status) else Health.READY

    # Planning.

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        """Of an existing resource, only the attributes that are compared."""
        if resource is None:
            if known := SdkType(cloud, values).creation_names():
                require_known("attributes", list(values["attributes"]), known, "It would be left out in silence.")
            return values
        given = without(values["attributes"], "id", *values.get("non_updateable_attributes", ()))
        compared = {name: value for name, value in given.items() if name in values.get("updateable_attributes", given)}
        if compared.get("name") == resource["id"]:
            del compared["name"]
        if "properties" not in resource["attributes"]:
            advice = "If only creation takes it, list it in `non_updateable_attributes`."
            require_known("attributes", list(compared), set(_current(resource)), advice)
        return values | {"attributes": compared}

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        verb, values = proposal.action.value, proposal.values
        if proposal.action is Action.REPLACE:
            yield Blocker("Mend it, or delete it with `state: absent` and create it again.")
        elif proposal.action is not Action.NONE and not SdkType(cloud, values).has(verb):
            yield Blocker(f"openstacksdk has no function {verb}_{values['type']}.")
        elif proposal.deletes:
            yield from deletion_blockers(cloud, proposal.resource)

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterable[Loss]:
        return deletion_losses(cloud, proposal.resource) if proposal.deletes else ()

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return {"attributes": values["attributes"]}

    # Writing.

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        made = _resource(values, SdkType(cloud, values).call("create", **values["attributes"]))
        # Nova answers with little more than the id, which must not pass for a server that is ready.
        is_unknown = "status" in made["attributes"] and not made["status"]
        return made | {_IS_NEW: True} | ({"status": "pending"} if is_unknown else {})

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        changed = ATTRIBUTES.differing(delta.changed["attributes"], delta.current["attributes"])
        body = {name: keeping_marks(name, value, _current(resource).get(name)) for name, value in changed.items()}
        SdkType(cloud, resource).call("update", resource["id"], **body)
        latest = refreshed(cloud, self, resource)
        now = masked(ATTRIBUTES.load(_current(latest)))
        ignored = [name for name, value in changed.items() if not has_taken({name: value}, now)]
        if ignored and self.health(latest) is Health.READY:
            states = [f"{name} is {quoted(now.get(name))}, not {quoted(masked(changed[name]))}" for name in ignored]
            raise Failure(
                f"the update was accepted, but {joined(states, '; ')}. Use the type's own module, or list what "
                "cannot change this way in `non_updateable_attributes`."
            )

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        SdkType(cloud, resource).call("delete", resource["id"])

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        """In check mode, with the attributes that would change."""
        shown = {"id": resource["id"]} | resource["attributes"]
        if cloud.check_mode and "sdk_class" in resource:
            shown |= ATTRIBUTES.differing(values["attributes"], ATTRIBUTES.load(_current(resource)))
        return dict(masked(shown))
