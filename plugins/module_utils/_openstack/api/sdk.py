# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The only place that imports openstacksdk and what it brings, any of which may be missing."""

from __future__ import annotations

from contextlib import suppress

try:
    import requests
    import urllib3
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric import rsa
    from keystoneauth1 import exceptions as auth_errors
    from keystoneauth1.identity.base import BaseIdentityPlugin
    from keystoneauth1.loading import get_plugin_loader
    from keystoneauth1.session import TCPKeepAliveAdapter
    from openstack.config import OpenStackConfig
    from openstack.exceptions import SDKException
except ImportError as error:
    IMPORT_ERROR = str(error)
    requests = urllib3 = auth_errors = serialization = rsa = None  # type: ignore[assignment]
    BaseIdentityPlugin = TCPKeepAliveAdapter = OpenStackConfig = SDKException = None  # type: ignore[assignment,misc]
else:
    IMPORT_ERROR = ""
    # The first plugin costs a scan of all entry points. Here it happens once, before the controller forks.
    with suppress(auth_errors.NoMatchingPlugin):
        get_plugin_loader("password")

__all__ = [
    "IMPORT_ERROR",
    "BaseIdentityPlugin",
    "OpenStackConfig",
    "SDKException",
    "TCPKeepAliveAdapter",
    "auth_errors",
    "get_plugin_loader",
    "requests",
    "rsa",
    "serialization",
    "urllib3",
]
