"""Every field is changed by hand on a minimal entry. The audit sees it, an export copies it, and `exact` repairs it."""

import importlib
import json
import re
from pathlib import Path

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.kind import Tenancy
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

from tests.lab.projects import temporary_project
from tests.support.cloud_state import Reader
from tests.support.modules import Modules

pytestmark = pytest.mark.slow

STACKS = {
    file.stem: importlib.import_module(f"tests.integration.by_hand.{file.stem}")
    for file in sorted(Path(__file__).parents[1].glob("by_hand/*.py"))
}

# What differs between any two projects, and a floating IP's address, which a copy gets anew.
ITS_OWN = {
    *("id", "created", "updated", "revision_number", "service_uuid", "links", "self", "file", "owner", "hostId"),
    *("mac_address", "OS-EXT-IPS-MAC:mac_addr", "floating_ip_address", "external_fixed_ips", "port_details"),
}
ITS_OWN_ENDINGS = ("_id", "_at")
# Octavia fills these in for a pool that is created with TLS, but not for one that gets it later.
POOL_DEFAULTS = ("tls_ciphers", "tls_versions", "alpn_protocols")
ID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")


def watched(kind):
    return {f.name for f in kind.fields if f.watched and not (f.unwatched or f.required or f.required_to_create)}


@pytest.mark.parametrize("name", [name for name, kind in OPENSTACK.kinds.items() if kind.is_entry])
def test_every_watched_field_has_a_change_by_hand(name):
    kind = OPENSTACK.kinds[name]
    tables = [table for sample in STACKS.values() for table in (sample.OPTIONS, *sample.ELSEWHERE.values())]
    covered = {field for table in tables for field in table.get(name, ())}
    assert covered <= kind.field.keys()
    assert kind.tenancy is not Tenancy.PROJECT or watched(kind) <= covered


def comparable(value):
    if isinstance(value, dict):
        keys = (key for key in sorted(value) if key not in ITS_OWN and not key.endswith(ITS_OWN_ENDINGS))
        return {key: comparable(value[key]) for key in keys if not key.startswith("plumbline.")}
    if isinstance(value, list):
        return sorted((comparable(item) for item in value if not str(item).startswith("plumbline.")), key=str)
    return ID.sub("ID", value) if isinstance(value, str) else value


def contents(project, services):
    """Each resource as the API shows it, without marks and without what no two projects share."""
    held = []
    for key, row in Reader(project).read(services).items():
        # The export names a port's device as left out.
        unshared = POOL_DEFAULTS if key.kind == "lb_pool" else ("device_owner",) if row.get("name") == "min" else ()
        unshared += ("status",) if key.kind == "coe_cluster" else ()  # it names the last action, such as a resize
        unshared += ("http_proxy", "https_proxy")  # a Magnum template's, which may hold passwords and are not exported
        if row.get("device_owner") != "network:router_gateway":
            shared = {name: item for name, item in row.items() if name not in unshared}
            held.append(f"{key.kind} {json.dumps(comparable(shared))}")
    return sorted(held)


@pytest.mark.parametrize(
    "sample",
    [
        pytest.param(one, id=name, marks=() if name == "core" else pytest.mark.exhaustive)
        for name, one in STACKS.items()
    ],
)
def test_each_change_is_seen_copied_and_repaired(sample, request, tmp_path):
    for service in sample.SERVICES:  # before the project logs in, so that its catalog lists them
        request.getfixturevalue(service)
    modules, project = request.getfixturevalue("modules"), request.getfixturevalue("project")
    entries = sample.minimal(project.name)
    stack = {
        "name": "min",
        "resources": [*sample.SURROUNDINGS, *({kind: key | rest} for kind, (key, rest) in entries.items())],
    }
    modules.run("topology", **stack)
    audit = modules.run("topology", audit=True, report_unmanaged=True, **stack)
    assert (audit["changes"], audit["undeclared"], audit["unmanaged"], audit["marked"]) == ([], [], [], [])
    unwatched = {(kind, f.name) for kind in entries for f in OPENSTACK.kinds[kind].fields if f.unwatched}
    assert {(one["kind"], one["field"]) for one in audit["unchecked"]} >= unwatched - sample.NOT_IN_USE

    for kind, options in sample.OPTIONS.items():
        modules.run(kind, **entries[kind][0], **options)
    audit = modules.run("topology", audit=True, **stack)
    seen = {(one["kind"], name) for one in audit["undeclared"] for name in one["fields"]}
    assert audit["changes"] == []
    assert seen >= {(kind, name) for kind, options in sample.OPTIONS.items() for name in options}

    assert not modules.run("topology", **stack)["changed"]
    count = sum(len(one["fields"]) if one["action"] == "update" else 1 for one in audit["undeclared"])
    assert any(f"Left {count} undeclared difference" in warning for warning in modules.warnings)

    exported = modules.run("topology_info")
    assert modules.run("topology", audit=True, name="min", resources=exported["resources"])["changes"] == []
    assert set(exported["left_out"]) >= sample.LEFT_OUT
    # A zone's name is unique across projects, and a secret needs its payload.
    bound = {"dns_zone", "recordset", "secret", "secret_container"}
    portable = [entry for entry in exported["resources"] if bound.isdisjoint(entry)]
    with temporary_project("test", quick_login=True) as empty:
        Modules(empty.cloud, tmp_path).run("topology", name="min", resources=portable)
        copy, original = contents(empty, sample.COPIED), contents(project, sample.COPIED)
    assert copy == original

    modules.run("topology", exact=True, **stack)
    audit = modules.run("topology", audit=True, **stack)
    assert (audit["changes"], audit["undeclared"]) == ([], [])
