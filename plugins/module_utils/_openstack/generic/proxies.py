# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""openstacksdk's own knowledge of a type of resource, with every request sent by our client."""

from __future__ import annotations

import copy
import inspect
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from ..._engine.errors import Failure, InvalidInput, NotFound, ServiceError, quoted
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Text, suggestion
from ..api import sdk
from ..api.client import READS, Request
from ..api.cloud import OpenStack
from ..api.paging import LINKS_LIST
from ..api.service import Service

T = TypeVar("T")

SERVICE = Field("service", Text(), "The service in openstacksdk's words, such as V(network).", Role.KEY, required=True)
TYPE = Field(
    "type",
    Text(),
    "The type as in the names of openstacksdk's functions, such as V(ip) for C(create_ip) and C(ips).",
    Role.KEY,
    required=True,
)

_CLIENTS_HEADERS = ("x-auth-token", "content-length", "accept-encoding", "connection", "user-agent")
_RAW_TYPES = ("text/plain", "application/octet-stream", "application/pkcs8")  # as of a secret's payload
_SWIFT = "object-store"
# A class with either flag sends unknown attributes: Neutron judges those itself, and Glance takes them for properties.
_KEEPS_UNKNOWN = ("_allow_unknown_attrs_in_body", "_store_unknown_attrs_as_properties")


class _Transport:
    """An adapter for `requests`. It gives the SDK the run's login, retries, timeouts and ban on writes in a plan."""

    def __init__(self, cloud: OpenStack, service: Service) -> None:
        self._cloud, self._service = cloud, service
        self.refusal: ServiceError | None = None  # the last one that the SDK was told of

    def send(self, prepared: Any, **options: Any) -> Any:
        method, cloud = prepared.method, self._cloud
        if method not in READS:
            if not cloud.writable:
                raise InvalidInput("type: openstacksdk has no listing of that name.")
            cloud.about_to_write()
        is_json = prepared.body and "json" in prepared.headers.get("Content-Type", "")
        wants_bytes = method == "GET" and prepared.headers.get("Accept", "").startswith(_RAW_TYPES)
        raw = bytearray()

        def keep(chunks: Iterator[bytes]) -> None:
            raw[:] = b"".join(chunks)

        request = Request(
            self._service,
            method,
            prepared.url,
            json.loads(prepared.body) if is_json else None,
            headers={name: text for name, text in prepared.headers.items() if name.lower() not in _CLIENTS_HEADERS},
            stream=(lambda: prepared.body) if prepared.body and not is_json else None,
            sink=keep if wants_bytes else None,
            repeatable=method not in ("POST", "PATCH"),
        )
        try:
            answer = cloud.client.send(request, cloud.deadline)
        except ServiceError as error:
            # The SDK has its own ways around these, such as listing when a name is no id.
            if not (method in READS and (isinstance(error, NotFound) or error.status in (400, 403))):
                raise
            self.refusal = error
            return _response(prepared, error.status or 404, {}, _encoded({"message": error.words}))
        return _response(prepared, answer.status, answer.headers, bytes(raw) or _encoded(answer.body))

    def close(self) -> None:
        """The client owns the connections."""


def _encoded(body: Any) -> bytes:
    return b"" if body == {} else json.dumps(body).encode()


def _response(prepared: Any, status: int, headers: Mapping[str, str], content: bytes) -> Any:
    response = sdk.requests.Response()
    response.status_code, response.url, response.request, response.encoding = status, prepared.url, prepared, "utf-8"
    response.headers.update(headers)
    response._content = content
    return response


class SdkType:
    """The functions that one of the SDK's proxies has for one type, such as `network` and `ip`."""

    def __init__(self, cloud: OpenStack, values: Mapping[str, Any]) -> None:
        """`values` has the `service` and the `type`."""
        service, self._type_name, services = values["service"], values["type"], sdk.services()
        if service not in services:
            hint = suggestion(service, services)
            raise InvalidInput(f"service: openstacksdk has none called {quoted(service)}.{hint}")
        service_type = services[service].service_type
        described = Service(service, service_type, "v1", LINKS_LIST, answers_in_json=service_type != _SWIFT)
        cloud.client.endpoints(cloud.deadline).versioned_url(described)  # says why, if the cloud lacks it
        self._transport = _Transport(cloud, described)
        self._proxy = self._guarded(lambda: getattr(sdk.connection(cloud.region, self._transport), service))
        plurals = (f"{self._type_name}s", f"{self._type_name}es", re.sub("y$", "ies", self._type_name))
        listings = [name for name in dir(self._proxy) if name.endswith("s") and not name.startswith("_")]
        if not (listing := next((name for name in plurals if name in listings), None)):
            hint = suggestion(self._type_name, (name[:-1] for name in listings))
            raise InvalidInput(f"type: openstacksdk has no {quoted(self._type_name)} in service {service}.{hint}")
        self._listing: str = listing

    def has(self, verb: str) -> bool:
        return hasattr(self._proxy, f"{verb}_{self._type_name}")

    def call(self, verb: str, /, *arguments: Any, **attributes: Any) -> Any:
        if not self.has(verb):
            raise InvalidInput(f"type: openstacksdk has no function {verb}_{self._type_name}.")
        return self._guarded(lambda: getattr(self._proxy, f"{verb}_{self._type_name}")(*arguments, **attributes))

    def listed(self, parameters: Mapping[str, Any]) -> list[Any]:
        """A 404 here says nothing about any one resource."""
        try:
            return self._guarded(lambda: list(getattr(self._proxy, self._listing)(**parameters)))
        except NotFound as error:
            raise ServiceError(str(error)) from None

    def resource_class(self, parameters: Mapping[str, Any]) -> Any:
        """The class that the listing would give, or None. No public attribute ties it to the function's name."""
        seen = []

        def note(resource_type: Any, *arguments: Any, **options: Any) -> Iterator[Any]:
            seen.append(resource_type)
            return iter(())

        proxy = copy.copy(self._proxy)
        proxy._list = note
        self._guarded(lambda: list(getattr(proxy, self._listing)(**parameters)))
        return next(iter(seen), None)

    def filter_names(self, parameters: Mapping[str, Any]) -> set[str] | None:
        """What the listing heeds, as the SDK drops any other parameter in silence. None if that is not known."""
        if not (resource_class := self.resource_class(parameters)):
            return None
        queries = resource_class._query_mapping._mapping
        on_the_wire = (one.get("name") if isinstance(one, dict) else one for one in queries.values())
        own = inspect.signature(getattr(self._proxy, self._listing)).parameters
        return {*queries, *filter(None, on_the_wire), *own, *attribute_names(resource_class).values(), "paginated"}

    def creation_names(self) -> set[str] | None:
        """What creating heeds, as the SDK drops any other attribute in silence. None if it sends all, or is unknown."""
        resource_class = self.resource_class({}) if self.has("create") else None
        if not resource_class or any(getattr(resource_class, flag, False) for flag in _KEEPS_UNKNOWN):
            return None
        functions = (getattr(self._proxy, f"create_{self._type_name}"), resource_class.__init__)
        parameters = (one for function in functions for one in inspect.signature(function).parameters.values())
        named = {one.name for one in parameters if one.kind is not one.VAR_KEYWORD} - {"self"}
        in_url = {name for pair in resource_class._uri_mapping().items() for name in pair}
        return named | in_url | set(attribute_names(resource_class))

    def _guarded(self, call: Callable[[], T]) -> T:
        self._transport.refusal = None
        try:
            return call()
        except sdk.SDKException as error:
            if getattr(error, "response", None) is not None and self._transport.refusal:
                raise self._transport.refusal from None
            if type(error).__name__ in ("NotFoundException", "ResourceNotFound"):
                raise NotFound(str(error)) from None
            raise Failure(f"openstacksdk: {error}") from None
        except sdk.auth_errors.ClientException as error:
            raise self._transport.refusal or Failure(f"keystoneauth1: {error}") from None
        except (TypeError, KeyError, ValueError) as error:
            raise InvalidInput(f"openstacksdk cannot use these values for a {self._type_name}: {error!r}.") from None


def attribute_names(resource_class: Any) -> dict[str, str]:
    """The SDK's name for each attribute, by that name and by the API's."""
    found = [(name, part.name) for name, part in resource_class._attributes_iterator()]
    return {wire: name for name, wire in found} | {name: name for name, wire in found}


def require_known(option: str, names: Sequence[str], known: set[str], advice: str) -> None:
    if unknown := next((name for name in names if name not in known), None):
        hint = suggestion(unknown, known)
        raise InvalidInput(f"{option}: openstacksdk knows no {quoted(unknown)} for this type.{hint} {advice}")
