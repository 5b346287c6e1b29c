# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The only place that imports openstacksdk and what it brings, any of which may be missing."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

try:
    import requests
    import urllib3
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric import rsa
    from keystoneauth1 import exceptions as auth_errors
    from keystoneauth1.identity.base import BaseIdentityPlugin
    from keystoneauth1.loading import get_plugin_loader
    from keystoneauth1.session import TCPKeepAliveAdapter
    from openstack.config import OpenStackConfig
    from openstack.exceptions import SDKException
    from os_service_types import ServiceTypes
except ImportError as error:
    IMPORT_ERROR = str(error)
    SERVICE_TYPES: Any = None
    requests = urllib3 = auth_errors = serialization = rsa = None  # type: ignore[assignment]
    UnsupportedAlgorithm = None  # type: ignore[assignment,misc]
    BaseIdentityPlugin = TCPKeepAliveAdapter = OpenStackConfig = SDKException = None  # type: ignore[assignment,misc]
else:
    IMPORT_ERROR = ""
    # What follows happens once here, before the controller forks, and would otherwise happen in every task.
    with suppress(auth_errors.NoMatchingPlugin):
        get_plugin_loader("password")  # the first plugin costs a scan of all entry points
        get_plugin_loader("v3applicationcredential")  # its file also holds the other v3 plugins
    import_module("encodings.utf_8_sig")  # for clouds.yaml
    import_module("netrc")  # for the first request

    class _QuickServiceTypes(ServiceTypes):
        """The original copies this whole table for each setting that is looked up."""

        all_types_by_service_type = ServiceTypes().all_types_by_service_type

    SERVICE_TYPES = _QuickServiceTypes()


__all__ = [
    "IMPORT_ERROR",
    "SERVICE_TYPES",
    "BaseIdentityPlugin",
    "OpenStackConfig",
    "SDKException",
    "TCPKeepAliveAdapter",
    "UnsupportedAlgorithm",
    "auth_errors",
    "connection",
    "get_plugin_loader",
    "pkcs12",
    "requests",
    "rsa",
    "serialization",
    "services",
    "urllib3",
    "x509",
]


# Few tasks need what follows, so it is imported on first use.


def x509() -> Any:
    return import_module("cryptography.x509")


def pkcs12() -> Any:
    return import_module("cryptography.hazmat.primitives.serialization.pkcs12")


def services() -> dict[str, Any]:
    """The descriptions of the SDK's services, by their names on a connection."""
    base = import_module("openstack.service_description").ServiceDescription
    classes = import_module("openstack.connection").Connection.__mro__
    return {name: one for cls in classes for name, one in vars(cls).items() if isinstance(one, base)}


def connection(region: Any, transport: Any) -> Any:
    """A connection with the region's settings and token, whose requests all go to this adapter for `requests`."""
    http = requests.Session()
    http.trust_env = False
    for scheme in ("http://", "https://"):
        http.mount(scheme, transport)
    auth = region.get_session().auth
    session = import_module("keystoneauth1.session").Session(auth=auth, session=http, app_name="plumbline")
    session.request = partial(session.request, log=False)  # bodies hold user data
    own = type(region)(region.name, config=dict(region.config), session=session, auth_plugin=auth)
    return import_module("openstack.connection").Connection(config=own)
