# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Makes a RabbitMQ cluster's accounts match a list."""

from __future__ import annotations

import base64
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .host import Host, HostError
from .rabbitmq import await_nodes

_EVERYTHING = {"configure": ".*", "write": ".*", "read": ".*"}
_SALT_BYTES = 4


def converge(host: Host, users: Sequence[Mapping[str, Any]], nodes: Sequence[str]) -> None:
    if not host.check_mode:
        await_nodes(host, nodes)
    found = json.loads(host.run("rabbitmqctl", "--silent", "export_definitions", "-"))
    definitions: dict[str, list[dict[str, Any]]] = {}
    for summary, section, entry in differences(users, found):
        if host.change(summary):
            definitions.setdefault(section, []).append(entry)
    if definitions:
        _import(host, definitions)
    if any(user["name"] == "guest" for user in found["users"]) and host.change("delete guest"):
        host.run("rabbitmqctl", "delete_user", "guest")


def differences(
    users: Sequence[Mapping[str, Any]], found: Mapping[str, Any]
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each change's summary, and the section and entry to import."""
    for user in users:
        name, password, vhost = user["name"], user["password"], user["vhost"] or "/"
        if all(entry["name"] != vhost for entry in found["vhosts"]):
            yield f"create the virtual host {vhost}", "vhosts", {"name": vhost}
        known: dict[str, Any] = next((entry for entry in found["users"] if entry["name"] == name), {})
        stored = known.get("password_hash") or ""
        if _hash(password, base64.b64decode(stored)[:_SALT_BYTES]) != stored:
            account = {
                "name": name,
                "password_hash": _hash(password, os.urandom(_SALT_BYTES)),
                "hashing_algorithm": "rabbit_password_hashing_sha256",
                "tags": known.get("tags", []),
            }
            yield f"set the password of {name}" if known else f"create {name}", "users", account
        permission = {"user": name, "vhost": vhost, **_EVERYTHING}
        if permission not in found["permissions"]:
            yield f"grant {vhost} to {name}", "permissions", permission


def _import(host: Host, definitions: Mapping[str, Any]) -> None:
    # rabbitmqctl starts Erlang without standard input for this command, and would wait for ever.
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        shutil.chown(file.name, "rabbitmq")
        json.dump(definitions, file)
        file.flush()
        # Its output may quote the hashes.
        if host.attempt("rabbitmqctl", "import_definitions", file.name).code:
            raise HostError("RabbitMQ refused the accounts. See /var/log/rabbitmq.")


def _hash(password: str, salt: bytes) -> str:
    return base64.b64encode(salt + hashlib.sha256(salt + password.encode()).digest()).decode()
