"""TLS on listeners and pools, with the certificates in a real Barbican."""

import json
import uuid
from types import SimpleNamespace

import pytest

from tests.lab.layout import url
from tests.lab.services.barbican import store_secret
from tests.support.certificates import Authority
from tests.support.scenario import network

pytestmark = [pytest.mark.usefixtures("barbican"), pytest.mark.exhaustive]


@pytest.fixture(scope="module")
def refs(shared_project):
    authority, other = Authority(), Authority()
    contents = {host: authority.bundle(f"{host}.test") for host in ("shop", "blog", "wiki")}
    contents |= {"ca": authority.certificate(), "crl": authority.revocation_list()}
    contents |= {"other_ca": other.certificate(), "other_crl": other.revocation_list()}
    return SimpleNamespace(**{name: store_secret(shared_project.sdk, content) for name, content in contents.items()})


@pytest.fixture(scope="module")
def modules(shared_modules):
    shared_modules.run_all(*network("a", "10.0.0.0/24"), {"loadbalancer": {"name": "lb", "vip_subnet": "a"}})
    return shared_modules


@pytest.fixture(scope="module")
def converge(modules, shared_project):
    """Runs a task that must change what check mode said and then rest. Returns what Octavia itself then holds."""

    def run(kind, **options):
        task = {"load_balancer": "lb", **options}
        plan, result = modules.check(kind, **task), modules.run(kind, **task)
        assert result["changed"]
        assert plan["diff"] == result["diff"]
        assert modules.run(kind, **task)["changes"] == []
        singular = kind.removeprefix("lb_")
        return shared_project.sdk.load_balancer.get(f"/lbaas/{singular}s/{result['id']}").json()[singular]

    return run


def https(refs, port):
    return {"protocol": "TERMINATED_HTTPS", "protocol_port": port, "default_tls_container_ref": refs.shop}


def everything(refs):
    return {
        "sni_container_refs": sorted([refs.blog, refs.wiki]),
        "client_authentication": "MANDATORY",
        "client_ca_tls_container_ref": refs.ca,
        "client_crl_container_ref": refs.crl,
        "tls_ciphers": "ECDHE-ECDSA-AES256-GCM-SHA384",
        "tls_versions": ["TLSv1.3"],
        "alpn_protocols": ["http/1.1"],
        "hsts_max_age": 600,
        "hsts_include_subdomains": True,
        "hsts_preload": True,
    }


def to_members(refs):
    certificates = {"tls_container_ref": refs.shop, "ca_tls_container_ref": refs.ca, "crl_container_ref": refs.crl}
    return {"tls_enabled": True, "tls_versions": ["TLSv1.3"], **certificates}


def assert_holds(row, expected):
    row = row | {"sni_container_refs": sorted(row.get("sni_container_refs", ()))}
    assert {name: row[name] for name in expected} == expected


def test_certificates_are_rotated_in_place(converge, modules, refs):
    made = converge("lb_listener", name="rotated", **https(refs, 443), sni_container_refs=[refs.blog, refs.wiki])
    in_other_order = {"sni_container_refs": [refs.wiki, refs.blog]}
    assert not modules.run("lb_listener", name="rotated", load_balancer="lb", **in_other_order)["changed"]
    for change in (
        {"default_tls_container_ref": refs.blog, "sni_container_refs": [refs.shop]},
        {"sni_container_refs": sorted([refs.shop, refs.wiki])},
        {"sni_container_refs": []},
    ):
        assert_holds(converge("lb_listener", name="rotated", **change), change | {"id": made["id"]})
    only_sni = converge("lb_listener", name="rotated", default_tls_container_ref=False, sni_container_refs=[refs.shop])
    assert_holds(only_sni, {"default_tls_container_ref": None, "sni_container_refs": [refs.shop]})


def test_an_update_keeps_the_tls_settings_that_it_omits(converge, refs):
    converge("lb_listener", name="kept", **https(refs, 444), **everything(refs))
    expected = https(refs, 444) | everything(refs)
    for change in ({"description": "Shop"}, {"hsts_preload": False}, {"client_authentication": "OPTIONAL"}):
        expected |= change
        assert_holds(converge("lb_listener", name="kept", **change), expected)


def test_client_authentication_is_added_changed_and_taken_away(converge, refs):
    converge("lb_listener", name="clients", **https(refs, 445))
    for mode, authority, revoked in (
        ("MANDATORY", refs.ca, refs.crl),
        ("OPTIONAL", refs.other_ca, refs.other_crl),
        ("OPTIONAL", refs.ca, False),
        ("MANDATORY", refs.ca, refs.crl),
        ("NONE", False, False),
    ):
        change = {
            "client_authentication": mode,
            "client_ca_tls_container_ref": authority,
            "client_crl_container_ref": revoked,
        }
        expected = {name: value or None for name, value in change.items()}
        assert_holds(converge("lb_listener", name="clients", **change), expected)


def test_a_replacement_keeps_tls_unless_the_protocol_has_none(converge, refs):
    converge("lb_listener", name="moved", **https(refs, 446), **everything(refs))
    moved = converge("lb_listener", name="moved", protocol_port=447, allow_replace=True)
    assert_holds(moved, https(refs, 447) | everything(refs))
    plain = converge("lb_listener", name="moved", protocol="HTTP", allow_replace=True)
    assert_holds(plain, {"default_tls_container_ref": None, "sni_container_refs": [], "client_authentication": "NONE"})


def test_a_pool_encrypts_to_its_members(converge, refs):
    assert_holds(converge("lb_pool", name="web", **to_members(refs)), to_members(refs))
    assert_holds(converge("lb_pool", name="web", description="Shop"), to_members(refs))
    assert_holds(converge("lb_pool", name="web", protocol="PROXY", allow_replace=True), to_members(refs))
    rotated = converge("lb_pool", name="web", ca_tls_container_ref=refs.other_ca, crl_container_ref=False)
    assert_holds(rotated, {"ca_tls_container_ref": refs.other_ca, "crl_container_ref": None})
    converge("lb_pool", name="web", crl_container_ref=refs.other_crl)
    certificates = ("tls_container_ref", "ca_tls_container_ref", "crl_container_ref")
    plain = converge("lb_pool", name="web", tls_enabled=False, **dict.fromkeys(certificates, False))
    assert_holds(plain, {"tls_enabled": False, **dict.fromkeys(certificates)})


def test_a_missing_certificate_is_named_and_costs_no_listener(converge, modules, refs, shared_project):
    missing = f"{url('barbican')}/v1/secrets/{uuid.uuid4()}"
    made = converge("lb_listener", name="safe", protocol_port=80)
    task = {"name": "safe", "load_balancer": "lb", **https(refs, 80), "default_tls_container_ref": missing}
    result = modules.attempt("lb_listener", **task, allow_replace=True)
    assert missing in result["msg"]
    assert shared_project.sdk.load_balancer.get_listener(made["id"]).protocol == "HTTP"
    converge("lb_listener", name="safe", **https(refs, 80), allow_replace=True)
    listeners = shared_project.sdk.load_balancer.listeners(name="safe")
    assert [(one.protocol, one.protocol_port, one.is_admin_state_up) for one in listeners] == [
        ("TERMINATED_HTTPS", 80, True)
    ]


def test_a_topology_with_tls_is_built_and_exported(modules, refs, proxy):
    listener, pool = https(refs, 443) | everything(refs), to_members(refs)
    settings = {name: listener[name] for name in ("tls_ciphers", "tls_versions", "alpn_protocols")}
    resources = [
        {"loadbalancer": {"name": "whole", "vip_subnet": "a"}},
        {"lb_listener": {"name": "front", "load_balancer": "whole", **listener}},
        {"lb_pool": {"name": "back", "load_balancer": "whole", "listener": "front", **pool}},
        {"lb_listener": {"name": "bare", "load_balancer": "whole", **https(refs, 444)}},
        {"lb_pool": {"name": "explicit", "load_balancer": "whole", "tls_enabled": True, **settings}},
    ]
    modules.through(proxy).run("topology", name="tls", resources=resources)
    posts = [write.path for write in proxy.writes if (write.service, write.method) == ("octavia", "POST")]
    # Only the pool that leaves TLS settings to Octavia needs a call of its own.
    assert [path.rpartition("/")[2] for path in posts] == ["loadbalancers", "pools"]
    assert modules.check("topology", name="tls", resources=resources)["changes"] == []
    entries = modules.run("topology_info")["resources"]
    # A secret without a name gets an entry, which others refer to by its id.
    as_ids = json.loads(json.dumps([listener, pool]).replace(f"{url('barbican')}/v1/secrets/", ""))
    exported = {one["name"]: one for entry in entries for one in entry.values() if "name" in one}
    assert_holds(exported["front"], as_ids[0])
    assert_holds(exported["back"], as_ids[1])
    assert modules.check("topology", name="tls", resources=entries)["changes"] == []
    assert modules.run("topology", name="tls", state="absent")["changed"]
