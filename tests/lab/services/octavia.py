"""Octavia, with no-op drivers."""

import shutil
from functools import partial
from typing import Any, ClassVar

from ..configuration import (
    client,
    common,
    credentials,
    database,
    of_profile,
    write_ini,
)
from ..layout import (
    DATA,
    ETC,
    PASSWORD,
    REGION,
)
from ..profiles import Sections
from ..service import Command, Project, Service, config_file, configured, delete_all
from ..steps import wait_for

_CA = DATA / "octavia/ca.pem"
_CA_KEY = DATA / "octavia/ca.key"


class Octavia(Service):
    name = "octavia"
    ports: ClassVar = {"octavia": 5}
    catalog: ClassVar = {"load-balancer": ""}
    databases = ("octavia",)
    member_roles = ("load-balancer_member",)
    uses = ("neutron", "barbican")
    drivers: ClassVar = {
        "octavia.amphora.drivers": "lab_octavia:Amphora",
        "octavia.compute.drivers": "lab_octavia:Compute",
        "octavia.network.drivers": "lab_octavia:Network",
    }

    def configure(self) -> None:
        octavia: Sections = {
            "service_auth": credentials(),
            "neutron": {**client(), "valid_interfaces": "public"},
            "oslo_messaging": {"topic": "octavia_prov"},
            "api_settings": {"enabled_provider_drivers": "amphora:Amphora with noop back ends"},
            "certificates": {
                "cert_manager": "barbican_cert_manager",
                "region_name": REGION,
                "ca_certificate": _CA,
                "ca_private_key": _CA_KEY,
                "ca_private_key_passphrase": PASSWORD,
                "server_certs_key_passphrase": PASSWORD.ljust(32, "x"),
            },
            "health_manager": {"heartbeat_key": PASSWORD},
            "controller_worker": {
                "workers": 1,
                "amphora_driver": "lab",
                "compute_driver": "lab",
                "network_driver": "lab",
                "image_driver": "image_noop_driver",
                "volume_driver": "volume_noop_driver",
                "client_ca": _CA,
                "amp_image_tag": "amphora",
                "amp_flavor_id": "1",
                "amp_active_wait_sec": 1,
            },
        }
        worker = (common("octavia"), database("octavia"), octavia, of_profile("octavia"))
        write_ini(ETC / "octavia-worker.conf", *worker)
        # The API validates subnets and makes the VIP port with the production driver.
        write_ini(
            ETC / "octavia.conf", *worker, {"controller_worker": {"network_driver": "allowed_address_pairs_driver"}}
        )

    def setup(self) -> list[Command]:
        new_ca = ["req", "-x509", "-newkey", "rsa:2048", "-days", "3650", "-subj", "/CN=lab"]
        files: Command = ["-passout", f"pass:{PASSWORD}", "-keyout", _CA_KEY, "-out", _CA]
        return [
            [*configured("octavia-db-manage", "octavia"), "upgrade", "head"],
            [shutil.which("openssl") or "openssl", *new_ca, *files],
        ]

    def processes(self) -> dict[str, Command]:
        return {
            "octavia": [*self.api("octavia.wsgi.api"), *config_file("octavia")],
            "octavia-worker": configured("octavia-worker", "octavia-worker"),
        }

    def empty(self, project: Project, admin: Any) -> None:
        balancing = admin.load_balancer  # The project's own user may lack Octavia's role.
        owned = partial(balancing.load_balancers, project_id=project.id)

        def are_idle() -> bool:
            return not any(found.provisioning_status.startswith("PENDING") for found in owned())

        wait_for(f"the load balancers of {project.name}", are_idle)
        delete_all(owned, lambda found: balancing.delete_load_balancer(found, cascade=True))
