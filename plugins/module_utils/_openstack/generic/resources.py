# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Any listing that openstacksdk has."""

from __future__ import annotations

from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.provider import Query
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Values, is_empty
from ..api.cloud import OpenStack
from .attributes import ATTRIBUTES, as_json, masked, secrets_in
from .proxies import SERVICE, TYPE, SdkType, require_known

_TOO_MUCH = "It would let everything through."


class AnyResources(Query[OpenStack]):
    name = "resources"
    summary = "List any resources that openstacksdk knows"
    details = ("It lists what the service shows this user, which for an admin may be every project's.",)
    returned_as = "resources"
    returns = "The resources, with the attribute names of openstacksdk. Attributes such as passwords are masked."
    fields = (
        SERVICE,
        TYPE,
        Field(
            "parameters",
            ATTRIBUTES,
            "Filters and other arguments of openstacksdk's listing. One that it would pass over is refused.",
            Role.SETTING,
            secrets_in=secrets_in,
        ),
    )

    def answer(self, cloud: OpenStack, values: Values) -> list[dict[str, Any]]:
        sdk_type, parameters = SdkType(cloud, values), values.get("parameters", {})
        if empty := next((name for name, value in parameters.items() if is_empty(value)), None):
            raise InvalidInput(f"parameters: {empty} is empty. {_TOO_MUCH}")
        if parameters and (known := sdk_type.filter_names(parameters)):
            require_known("parameters", list(parameters), known, _TOO_MUCH)
        found = sdk_type.listed(parameters)
        return [masked(as_json(one.to_dict(computed=False) if hasattr(one, "to_dict") else one)) for one in found]
