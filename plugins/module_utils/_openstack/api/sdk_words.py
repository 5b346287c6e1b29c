# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Gives a resource the attribute names and types of an openstacksdk class, which users know from openstack.cloud."""

from __future__ import annotations

import copy
import importlib
from functools import cache
from typing import Any

_CONSTRUCTOR_ARGUMENTS = ("cls", "self", "connection", "microversion", "_synchronized")
_IN_RESULTS = ("_body", "_header")  # the `key` of the SDK's Body and Header
_PARTS = (*_IN_RESULTS, "_uri", "_computed")


def in_sdk_words(sdk_class: str, resource: dict[str, Any]) -> dict[str, Any]:
    """`sdk_class` is a path below `openstack`, such as "network.v2.subnet.Subnet"."""
    attributes = {key: value for key, value in resource.items() if key not in _CONSTRUCTOR_ARGUMENTS}
    module, name = f"openstack.{sdk_class}".rsplit(".", 1)
    return dict(_quick(getattr(importlib.import_module(module), name)).existing(**attributes).to_dict(computed=False))


@cache
def _quick(base: Any) -> Any:
    """A subclass that works out once what the SDK works out anew, and in quadratic time, for each resource."""
    members = [pair for parent in base.__mro__ for pair in vars(parent).items()]
    components = [(attribute, one) for attribute, one in members if getattr(type(one), "key", None) in _PARTS]

    @cache
    def attributes(components_wanted: Any = None) -> list[tuple[str, Any]]:
        wanted = components_wanted if isinstance(components_wanted, tuple) else (components_wanted,)
        keys = _IN_RESULTS if components_wanted is None else [one.key for one in wanted]
        return [(attribute, one) for attribute, one in components if one.key in keys]

    # For each set of given names: the name that fills each of the SDK's attributes, and the names that are used up.
    routes: dict[tuple[Any, ...], tuple[dict[str, str], set[str]]] = {}

    class Quick(base):  # type: ignore[misc]
        _attributes_iterator = staticmethod(attributes)
        _alternate_id = staticmethod(cache(base._alternate_id))  # the SDK does not look in a parent class

        def _consume_mapped_attrs(self, component: Any, given: dict[str, Any]) -> dict[str, Any]:
            if (key := (component, *given)) not in routes:
                left = {one: one for one in given}
                routes[key] = super()._consume_mapped_attrs(component, left), given.keys() - left.keys()
            sources, used = routes[key]
            values = {one: given.pop(one) for one in used}
            return {attribute: values[source] for attribute, source in sources.items()}

        def to_dict(self, **options: Any) -> Any:
            """Only the constructor calls this without options, to make the resource look like a mapping."""
            return super().to_dict(**options) if options else {}

    for attribute, component in components:
        # A component whose type is a resource, such as a server's flavor, gets the quick subclass too.
        nested = {name: _quick(one) for name, one in vars(component).items() if hasattr(one, "_consume_mapped_attrs")}
        if nested and component is getattr(base, attribute):
            setattr(Quick, attribute, quick_component := copy.copy(component))
            vars(quick_component).update(nested)
    Quick._get_mapping = staticmethod(cache(Quick._get_mapping))
    return Quick
