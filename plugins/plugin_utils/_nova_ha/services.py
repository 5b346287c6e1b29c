# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the control plane consists of."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Service:
    type: str
    port: int
    path: str
    databases: tuple[str, ...]


SERVICES = {
    "keystone": Service("identity", 5000, "/v3", ("keystone",)),
    "placement": Service("placement", 8778, "", ("placement",)),
    "glance": Service("image", 9292, "", ("glance",)),
    "neutron": Service("network", 9696, "", ("neutron",)),
    "nova": Service("compute", 8774, "/v2.1", ("nova_api", "nova", "nova_cell0")),
}
RELATIONS = ("database", "queue", "memcached", "keystone", "placement", "glance", "neutron")
METADATA_PORT = 8775
HEALTH_PATH = "/plumbline-health"
CA_FILE = "/etc/ssl/plumbline-ca.pem"
TLS_DIRECTORY = "/etc/plumbline/tls"
# A service listens on loopback, and its host's HAProxy offers it over TLS on a port that is higher by this much.
BACKEND_PORT_OFFSET = 10000
INTERNAL_PORTS = {"replicas": 9293, "ovn_nb": 6641, "ovn_sb": 6642, "migration": 8022}
METRICS_PORTS = {"haproxy": 8405, "database": 9104, "queue": 15692}


def user_name(layout: Mapping[str, Any], service: str) -> str:
    """The service's user in Keystone."""
    return f"{service}{layout['existing'].get('keystone', {}).get('user_suffix', '')}"


@dataclass(frozen=True)
class Console:
    port: int
    page: str


CONSOLES = {"novnc": Console(6080, "/vnc_lite.html"), "spice": Console(6082, "/spice_auto.html")}
