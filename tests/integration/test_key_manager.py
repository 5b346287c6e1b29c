"""Secrets and containers in a real Barbican, and the renewal of a listener's certificate."""

import base64
import itertools
import json
import multiprocessing

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.planning.item import Goal
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.reconcile import reconcile
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.run_cache import RunCache
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.containers import Struct
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.declaration import declare
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK
from cryptography.hazmat.primitives.serialization import Encoding, pkcs12

from tests.lab.layout import url
from tests.lab.services.barbican import store_secret
from tests.support import faults
from tests.support.certificates import Authority
from tests.support.fault_proxy import FaultProxy
from tests.support.replacement import run_task
from tests.support.scenario import network

pytestmark = [pytest.mark.usefixtures("barbican"), pytest.mark.slow]


def listed(project, plural):
    return project.sdk.session.get(f"{url('barbican')}/v1/{plural}?limit=100").json()[plural]


def payload(project, secret_ref):
    return project.sdk.session.get(f"{secret_ref}/payload", headers={"Accept": "application/octet-stream"}).content


def tls_entries(folder):
    chain, key = str(folder / "fullchain.pem"), str(folder / "privkey.pem")
    return [
        {"secret": {"name": "chain", "secret_type": "certificate", "payload_file": chain, "allow_replace": True}},
        {"secret": {"name": "key", "secret_type": "private", "payload_file": key, "allow_replace": True}},
        {"secret_container": {"name": "tls", "certificate": "chain", "private_key": "key"}},
    ]


def bundle_entry(folder):
    files = {"certificate_file": str(folder / "fullchain.pem"), "private_key_file": str(folder / "privkey.pem")}
    return {"secret": {"name": "bundle", **files, "allow_replace": True}}


def stack(*entries, **references):
    https = {"name": "https", "load_balancer": "lb", "protocol": "TERMINATED_HTTPS", "protocol_port": 443}
    balancer = [*network("a", "10.0.0.0/24"), {"loadbalancer": {"name": "lb", "vip_subnet": "a"}}]
    return {"name": "shop", "resources": [{"lb_listener": https | references}, *entries, *balancer]}


def served(project):
    """The certificate behind each reference of the listener, read as Octavia would. Fails if a part is missing."""

    def certificate(reference):
        if "/secrets/" in reference:
            return pkcs12.load_pkcs12(payload(project, reference), None).cert.certificate.public_bytes(Encoding.PEM)
        members = project.sdk.session.get(reference).json()["secret_refs"]
        parts = {one["name"]: payload(project, one["secret_ref"]) for one in members}
        assert b"PRIVATE KEY" in parts["private_key"]
        return b"".join(parts["certificate"].partition(b"-----END CERTIFICATE-----\n")[:2])

    (listener,) = project.sdk.load_balancer.listeners()
    return [certificate(one) for one in (listener.default_tls_container_ref, *listener.sni_container_refs)]


def names(project):
    return sorted(one["name"] for plural in ("secrets", "containers") for one in listed(project, plural))


def test_a_certificate_is_renewed_with_no_outage(project, modules, proxy, tmp_path):
    authority, watched = Authority(), modules.through(proxy)
    first = authority.write(tmp_path)
    references = {"default_tls_container_ref": "tls", "sni_container_refs": ["bundle"]}
    task = stack(*tls_entries(tmp_path), bundle_entry(tmp_path), **references)
    results = [watched.run("topology", **task)]
    assert served(project) == [first, first]
    audit = watched.run("topology", audit=True, report_unmanaged=True, **task)
    assert (audit["changes"], audit["undeclared"], audit["unmanaged"], audit["marked"]) == ([], [], [], [])

    for kind, name, user in (
        ("secret", "key", "secret_container 'tls'"),
        ("secret", "bundle", "lb_listener 'https'"),
        ("secret_container", "tls", "lb_listener 'https'"),
    ):
        assert f"in use by {user}" in modules.keeps(kind, name=name)

    second, seen = authority.write(tmp_path), []
    assert "in use by lb_listener" in modules.is_blocked("secret", **bundle_entry(tmp_path)["secret"])
    witness = proxy.add(
        faults.after_forwarding(faults.call(lambda request: seen.append(served(project)))),
        method="DELETE",
        service="barbican",
    )
    before = len(proxy.writes)
    results += [watched.check("topology", **task), watched.run("topology", **task)]
    proxy.rules.remove(witness)
    assert results[1]["diff"] == results[2]["diff"]
    assert len(seen) >= 4
    assert all(one == [second, second] for one in seen)
    assert [write.method for write in proxy.writes[before:] if write.service == "octavia"] == ["PUT"]
    assert names(project) == ["bundle", "chain", "key", "tls"]
    assert not watched.run("topology", **task)["changed"]

    export = modules.run("topology_info")
    (listener,) = (entry["lb_listener"] for entry in export["resources"] if "lb_listener" in entry)
    assert listener.items() >= {"default_tls_container_ref": "tls"}.items()
    told = json.dumps([results, audit, export, modules.run("secret_info"), watched.warnings, watched.progress])
    assert not any(line in told for line in (tmp_path / "privkey.pem").read_text().splitlines())

    watched.run("topology", state="absent", **task)
    assert names(project) == []


def test_a_renewal_that_is_cut_off_at_any_write_needs_no_journal(project, modules, tmp_path):
    """Through the engine alone and with no board, so that only the marks in Barbican tell a rerun what to do."""
    authority, entries = Authority(), tls_entries(tmp_path)
    with FaultProxy(omit=["octavia"]) as proxy:
        connection = Struct(OPENSTACK.options).parse(modules.through(proxy).connection)

        def succeeds():
            declarations = [declare(OPENSTACK.kinds[kind], one) for entry in entries for kind, one in entry.items()]
            with OPENSTACK.connect(connection, 900, RunCache(str(tmp_path))) as cloud:
                cloud.board = None
                return not any(one.error for one in reconcile(cloud, Goal(declarations, concurrency=1)).outcomes)

        authority.write(tmp_path)
        assert succeeds()
        for allowed in itertools.count(1):
            new, writes = authority.write(tmp_path), itertools.count(1)
            refusal = faults.answer(400, {"title": "Cut off", "description": "Cut off."})
            cut = proxy.add(refusal, write=True, when=lambda request, writes=writes, last=allowed: next(writes) > last)
            succeeds()
            proxy.rules.remove(cut)
            assert succeeds()
            assert names(project) == ["chain", "key", "tls"], allowed
            (container,) = listed(project, "containers")
            assert any(payload(project, one["secret_ref"]).startswith(new) for one in container["secret_refs"])
            if not cut.fired:
                break
    assert allowed > 10


@pytest.mark.exhaustive
def test_a_rerun_heals_a_renewal_that_was_killed_at_any_write(project, modules, proxy, tmp_path):
    authority, watched = Authority(), modules.through(proxy)
    old, task = authority.write(tmp_path), stack(*tls_entries(tmp_path), default_tls_container_ref="tls")
    watched.run("topology", **task)
    for nth in itertools.count(1):
        new = authority.write(tmp_path)
        arguments = watched.cloud, watched.directory, "topology", task
        process = multiprocessing.get_context("forkserver").Process(target=run_task, args=arguments)
        kill = faults.after_forwarding(faults.call(lambda request, process=process: process.kill()))
        rule = proxy.add(kill, write=True, when=lambda request: request.service != "neutron", nth=nth)
        process.start()
        process.join()
        proxy.rules.remove(rule)
        if not rule.fired:
            break
        assert served(project) in ([old], [new])
        watched.run("topology", **task)
        assert (served(project), names(project)) == ([new], ["chain", "key", "tls"]), nth
        old = new
    assert (process.exitcode, nth > 12) == (0, True)
    watched.run("topology", name="shop", state="absent")
    assert names(project) == []


@pytest.mark.exhaustive
def test_the_old_certificate_stays_while_the_listener_cannot_move(project, modules, proxy, tmp_path):
    authority, watched = Authority(), modules.through(proxy)
    first, task = authority.write(tmp_path), stack(*tls_entries(tmp_path), default_tls_container_ref="tls")
    watched.run("topology", **task)
    refusal = proxy.add(faults.answer(400, {"faultstring": "Not today."}), service="octavia", method="PUT")
    for _attempt in range(2):
        authority.write(tmp_path)
        assert "Not today" in watched.attempt("topology", **task)["msg"]
        assert served(project) == [first]
    proxy.rules.remove(refusal)
    last = authority.write(tmp_path)
    watched.run("topology", **task)
    assert (served(project), names(project)) == ([last], ["chain", "key", "tls"])

    # Under another name, the old entries are pruned once the listener has moved.
    renamed = stack(bundle_entry(tmp_path), default_tls_container_ref="bundle")
    assert "holds data" in watched.is_blocked("topology", prune=True, **renamed)
    watched.run("topology", prune=True, allow_data_loss=True, **renamed)
    assert (served(project), names(project)) == ([last], ["bundle"])


@pytest.mark.exhaustive
def test_what_octavia_could_not_use_is_refused_before_any_write(modules, proxy, tmp_path):
    authority, watched = Authority(), modules.through(proxy)
    authority.write(tmp_path)
    entries = tls_entries(tmp_path)
    assert "no PKCS #12 bundle" in watched.is_blocked("topology", **stack(*entries, default_tls_container_ref="chain"))
    assert "no secret or secret_container" in watched.refuses("topology", **stack(default_tls_container_ref="tls"))
    (tmp_path / "privkey.pem").write_bytes(authority.pair("blog.test")[1])
    wrong = "is not the key of the certificate for 'CN=shop.test'"
    assert wrong in watched.is_blocked("topology", name="shop", resources=entries)
    assert wrong in watched.refuses("secret", **bundle_entry(tmp_path)["secret"])
    assert proxy.writes == []


def test_a_payload_is_stored_byte_for_byte_and_needs_leave_to_go(project, modules, tmp_path):
    data, file = b"\xef\xbb\xbf \x00\xff\r\n", tmp_path / "key"
    file.write_bytes(data)
    made = modules.run("secret", name="disk", payload_file=str(file), protect=True)
    assert payload(project, made["secret"]["secret_ref"]) == data
    encoded = {"payload": base64.b64encode(data).decode(), "payload_content_encoding": "base64"}
    assert not modules.run("secret", name="disk", **encoded)["changed"]
    assert "protected" in modules.keeps("secret", name="disk")
    assert "protected" in modules.is_blocked("secret", name="disk", payload="other", allow_replace=True)
    generic = {"service": "key_manager", "type": "secret", "attributes": {"name": "disk"}}
    assert "protected" in modules.keeps("resource", **generic)
    modules.run("secret", name="disk", protect=False)
    assert "requires one of: payload" in modules.is_blocked("secret", name="disk", mode="xts", allow_replace=True)

    consumer = {"service": "image", "resource_type": "image", "resource_id": "one"}
    headers = {"OpenStack-API-Version": "key-manager 1.1"}
    project.sdk.session.post(f"{made['secret']['secret_ref']}/consumers", json=consumer, headers=headers)
    assert "in use by image image one" in modules.keeps("secret", name="disk")


def test_a_payload_that_barbican_refuses_leaves_nothing(project, modules):
    assert "413" in modules.attempt("secret", name="large", payload="x" * 30_000)["msg"]
    assert names(project) == []


def test_only_ones_own_secret_without_a_payload_counts_as_an_interrupted_creation(project, modules, admin_modules):
    shell = project.sdk.session.post(f"{url('barbican')}/v1/secrets", json={"name": "half"}).json()["secret_ref"]
    admin_modules.is_blocked("secret", name="half", payload="text")
    assert [one["secret_ref"] for one in listed(project, "secrets")] == [shell]
    made = modules.run("secret", name="half", payload="text")["secret"]["secret_ref"]
    assert [one["secret_ref"] for one in listed(project, "secrets")] == [made] != [shell]


@pytest.mark.exhaustive
def test_namesakes_are_found_on_any_page_and_never_guessed(project, modules, proxy):
    for name in ("twin", "a", "b", "c", "twin", "twin%"):
        secret = {"name": name, "payload": "text", "payload_content_type": "text/plain"}
        project.sdk.session.post(f"{url('barbican')}/v1/secrets", json=secret)
    store_secret(project.sdk, b"the key of a volume")
    watched = modules.through(proxy)
    proxy.add(faults.set_query(limit=2), service="barbican", path="/secrets$")
    assert len(watched.run("secret_info")["secrets"]) == 7
    assert "2 resources of kind secret" in watched.refuses("secret", name="twin", payload="new", allow_replace=True)
    assert not watched.run("secret", name="twin%", payload="text")["changed"]
    assert (
        sum("secret" in one for one in watched.run("topology_info")["resources"]) == 6
    )  # the nameless one is a by-product

    # A deletion between two pages moves a row to the page that has been read.
    first = listed(project, "secrets")[0]
    delete = faults.call(lambda request: project.sdk.session.delete(first["secret_ref"]))
    proxy.add(delete, service="barbican", path="/secrets$", nth=2)
    found = {one["secret_ref"] for one in watched.run("secret_info")["secrets"]}
    assert found == {one["secret_ref"] for one in listed(project, "secrets")}


@pytest.mark.exhaustive
def test_a_quota_that_is_too_small_is_met_before_any_write(project, modules, admin_sdk, tmp_path):
    Authority().write(tmp_path)
    admin_sdk.session.put(f"{url('barbican')}/v1/project-quotas/{project.id}", json={"project_quotas": {"secrets": 1}})
    assert "Barbican's quota of secrets" in modules.is_blocked("topology", name="shop", resources=tls_entries(tmp_path))
