"""Swift: its real proxy, account, container and object servers, with one replica in the lab's folder."""

import getpass
from functools import partial
from typing import Any, ClassVar
from urllib.parse import quote

from ..configuration import token_validation, write_ini
from ..layout import ADDRESS, BIN, DATA, PORTS, SHIMS, access_log, url
from ..profiles import Sections
from ..service import Command, Project, Service, delete_all

_CONFIGURATION = DATA / "swift/etc"  # Swift keeps its rings, which belong to the data, beside swift.conf.
_DEVICES = DATA / "swift/devices"
_SHIM: Command = [BIN / "python", SHIMS / "lab_swift.py"]
_STORES = ("account", "container", "object")
# The defaults are too short for a machine that is busy with tests. After one second, for example, the object server
# answers an upload that its container does not list yet, and after three it leaves that to a daemon that the lab lacks.
_TIMEOUTS = {"node_timeout": 120, "conn_timeout": 30, "container_update_timeout": 120}
_MIDDLEWARE: Sections = {
    "catch_errors": {},
    "gatekeeper": {},
    "listing_formats": {},
    "bulk": {},
    "tempurl": {},
    "authtoken": {},
    "keystoneauth": {"operator_roles": "admin, member", "project_reader_roles": "reader"},
    "copy": {},
    "container_quotas": {},
    "slo": {},
    "dlo": {},
    "versioned_writes": {"allow_versioned_writes": True, "allow_object_versioning": True},
    "symlink": {},
}


class Swift(Service):
    name = "swift"
    ports: ClassVar = {"swift": 12, "swift-account": 13, "swift-container": 14, "swift-object": 15}
    optional = True
    catalog: ClassVar = {"object-store": "/v1/AUTH_$(project_id)s"}
    variables: ClassVar = {"LAB_SWIFT_CONF": _CONFIGURATION / "swift.conf"}
    stores_bodies = True

    def configure(self) -> None:
        (_DEVICES / "disk").mkdir(parents=True, exist_ok=True)
        cluster: Sections = {
            "swift-hash": {"swift_hash_path_suffix": "lab"},
            "storage-policy:0": {"name": "standard", "default": True},
        }
        write_ini(_CONFIGURATION / "swift.conf", cluster)
        for store in _STORES:
            write_ini(_CONFIGURATION / f"{store}.conf", _server(store, PORTS[f"swift-{store}"], []))
        filters = {f"filter:{name}": {"use": f"egg:swift#{name}", **options} for name, options in _MIDDLEWARE.items()}
        filters["filter:authtoken"] = {
            "paste.filter_factory": "keystonemiddleware.auth_token:filter_factory",
            **token_validation(),
            "delay_auth_decision": True,  # Lets /info, public containers and temporary URLs work without a token.
        }
        filters["filter:access_log"] = {"paste.filter_factory": "lab_swift:access_log", "path": access_log("swift")}
        pipeline = list(_MIDDLEWARE)
        pipeline.insert(2, "access_log")  # Swift wants catch_errors and gatekeeper at the very front.
        proxy = {"app:proxy-server": {"account_autocreate": True}}
        write_ini(_CONFIGURATION / "proxy.conf", _server("proxy", PORTS["swift"], pipeline), proxy, filters)

    def setup(self) -> list[Command]:
        return [[*_SHIM, "ring", _CONFIGURATION / f"{store}.ring.gz", PORTS[f"swift-{store}"]] for store in _STORES]

    def processes(self) -> dict[str, Command]:
        def server(kind: str) -> Command:
            return [*_SHIM, "serve", kind, _CONFIGURATION / f"{kind}.conf"]

        return {"swift": server("proxy"), **{f"swift-{store}": server(store) for store in _STORES}}

    def empty(self, project: Project, admin: Any) -> None:
        # The project may have logged in before Swift started, so its catalog cannot be relied on.
        session, account = project.sdk.session, f"{url('swift')}/v1/AUTH_{project.id}"

        def listing(address: str, **query: str) -> Any:
            return session.get(address, params={"format": "json", **query}).json()

        def delete_object(container: str, version: dict[str, Any]) -> None:
            query = {"version-id": version["version_id"]} if "version_id" in version else {}
            answer = session.delete(f"{container}%2F{quote(version['name'], safe='')}", params=query, raise_exc=False)
            if answer.status_code != 404:  # An object that has expired is still listed.
                answer.raise_for_status()

        # Slashes are encoded here and above, or the client would resolve a name such as "..".
        containers = [f"{account}%2F{quote(found['name'])}" for found in listing(account)]
        # With the older kind of versioning, deleting an object would restore or archive one in another container.
        for container in containers:
            session.post(container, headers={"X-Remove-Versions-Location": "x"})
        for container in containers:
            keeps_versions = "X-Versions-Enabled" in session.head(container).headers
            objects = partial(listing, container, versions="") if keeps_versions else partial(listing, container)
            delete_all(objects, partial(delete_object, container))
            session.delete(container)


def _server(kind: str, port: int, middleware: list[str]) -> Sections:
    return {
        "DEFAULT": {
            "bind_ip": ADDRESS,
            "bind_port": port,
            "workers": 0,  # Serves from the first process, without forking.
            "user": getpass.getuser(),
            "swift_dir": _CONFIGURATION,
            "devices": _DEVICES,
            "mount_check": False,
            "disable_fallocate": True,
            "log_requests": False,
        },
        "pipeline:main": {"pipeline": " ".join([*middleware, f"{kind}-server"])},
        f"app:{kind}-server": {"use": f"egg:swift#{kind}", **_TIMEOUTS},
    }
