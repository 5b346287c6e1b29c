# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`.

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
requirements:
  - Python 3.10 or newer
  - urllib3 1.26 or newer
  - PyYAML
  - Prism Central pc.2024.3 or newer
options:
  nutanix_host:
    description:
      - Prism Central's name or address, or its URL. Also read from E(NUTANIX_HOST). Null and empty text
        are refused.
    type: str
  nutanix_port:
    description:
      - Its port, where that is not 9440. Also read from E(NUTANIX_PORT).
    type: int
  nutanix_username:
    description:
      - The user who logs in. Also read from E(NUTANIX_USERNAME).
    type: str
  nutanix_password:
    description:
      - That user's password. Also read from E(NUTANIX_PASSWORD).
    type: str
  nutanix_api_key:
    description:
      - A service account's key, in place of a password. Also read from E(NUTANIX_API_KEY).
    type: str
  ca_cert:
    description:
      - A PEM file of the CA certificates to trust, in place of the system's. Also read from E(NUTANIX_CA_CERT).
    type: path
  validate_certs:
    description:
      - Verify the TLS certificate, which is the default. Also read from E(NUTANIX_VALIDATE_CERTS).
    type: bool
  credentials_file:
    description:
      - A YAML or JSON file with any of the keys C(host), C(port), C(username), C(password), C(api_key),
        C(ca_cert) and C(validate_certs), or the credentials file of OpenShift on Nutanix. Options win
        over it. Also read from E(NUTANIX_CREDENTIALS_FILE). Null and empty text are refused.
    type: path
  api_timeout:
    description:
      - Seconds to wait for the answer to one request. The default is half of O(timeout), but from 5 to
        120.
    type: int
  wait:
    description:
      - Wait for guests to shut down, and for machines whose power state is unknown. Prism Central's tasks
        are awaited regardless.
    type: bool
    default: true
  timeout:
    description:
      - Seconds allowed for reading the cloud, and again for changing each resource, retries and waits
        included.
    type: int
    default: 180
"""
