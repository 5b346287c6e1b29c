# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`.

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
requirements:
  - Python 3.10 or newer
  - openstacksdk 4.0 or newer
options:
  cloud:
    description:
      - A cloud's name in C(clouds.yaml), or a mapping like an entry of that file. Without it, E(OS_CLOUD),
        the other C(OS_*) variables or the file's only cloud apply. Null and empty text are refused.
    type: raw
  auth:
    description:
      - Parameters for the auth plugin, such as C(auth_url), C(username), C(password) and C(project_name).
        Null and empty text are refused.
    type: dict
  auth_type:
    description:
      - The keystoneauth1 plugin, such as V(v3applicationcredential) or V(token).
    type: str
  region_name:
    description:
      - The region whose endpoints are used. Null and empty text are refused.
    type: str
  interface:
    description:
      - Which of the catalog's endpoints are used. Without it the cloud's configuration decides. One of
        V(public), V(internal), V(admin), in any letter case.
    type: str
    aliases:
      - endpoint_type
  validate_certs:
    description:
      - Verify TLS certificates, which is the default.
    type: bool
    aliases:
      - verify
  ca_cert:
    description:
      - A file of trusted CA certificates.
    type: path
    aliases:
      - cacert
  client_cert:
    description:
      - A file with the TLS client certificate.
    type: path
    aliases:
      - cert
  client_key:
    description:
      - A file with the key of O(client_cert).
    type: path
    aliases:
      - key
  api_timeout:
    description:
      - Seconds that a single request may stay silent. Without it, half of O(timeout), from 5 to 120.
    type: int
  wait:
    description:
      - Wait until the resource is ready, or gone.
    type: bool
    default: true
  timeout:
    description:
      - Seconds allowed for reading the cloud, and again for changing each resource, retries and waits
        included.
    type: int
    default: 180
  sdk_log_path:
    description:
      - A file to which requests are logged.
    type: path
  sdk_log_level:
    description:
      - V(DEBUG) adds the SDK's own messages to the log. Passwords, tokens and resources are never logged.
        One of V(INFO), V(DEBUG), in any letter case.
    type: str
    default: INFO
"""
