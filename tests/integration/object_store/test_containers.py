"""Containers: their metadata, their listing and their deletion."""

import json
from dataclasses import replace

import pytest

from tests.support import faults

pytestmark = pytest.mark.usefixtures("swift")


@pytest.mark.parametrize("name", ["a b%2F?#+", "..", "Åre 日本", "x" * 255], ids=lambda name: name[:10])
def test_any_name_stays_one_container(name, shared_modules, account):
    shared_modules.run("object_container", name=name)
    shared_modules.run("object", container=name, name="large", data="two pieces", segment_size=5)
    assert account.get(f"{name}/large") == b"two pieces"
    (found,) = shared_modules.run("object_containers_info", name=name)["containers"]
    assert (found["name"], found["count"], found["object_count"]) == (name, 1, 1)
    others = len(account.names()) - 2
    shared_modules.run("object_container", name=name, state="absent", delete_with_all_objects=True)
    assert len(account.names()) == others


def test_metadata_is_exact_unless_keys_to_delete_are_given(tasks, account, box):
    def metadata(**options):
        result = tasks.run("object_container", name=box, **options)
        assert not tasks.run("object_container", name=box, **options)["changed"]
        return result["container"]["metadata"]

    account.post(box, {"X-Container-Meta-Quota-Count": "9", "X-Container-Meta-Old": "x"})
    quota, city = {"quota-count": "9"}, {"home-city": "Åre voilà"}
    assert metadata(metadata={"HOME_City": " Åre voilà ", "n": 1}) == quota | city | {"n": "1"}
    assert metadata(metadata={"m": "2"}, keys=["N", "m"]) == quota | city | {"m": "2"}
    assert metadata(delete_metadata_keys=["Home_city"]) == quota | {"m": "2"}
    assert metadata(metadata={"quota-count": ""}) == {}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"metadata": {"größe": "1"}}, "ASCII"),
        ({"metadata": {"a_b": "1", "A-B": "2"}}, "one key"),
        ({"metadata": {"a": "two\nlines"}}, "one line"),
        ({"metadata": {"a": "é" * 200}}, "400 bytes"),
        ({"metadata": {"Plumbline-Owner": "x"}}, "marks"),
        ({"metadata": {"sync_to": "x"}}, "system metadata"),
        ({"write_ACL": ".r:*"}, "only in `read_ACL`"),
        ({"name": "a/b"}, "must not contain '/'"),
        ({"name": "a_plumbline_segments"}, "keeps segments"),
    ],
)
def test_what_swift_would_drop_or_misread_is_refused(options, words, tasks):
    assert words in tasks.refuses("object_container", **{"name": "unused"} | options)


def test_a_non_ascii_key_of_another_tool_hides_no_header(tasks, proxy, box):
    def add_key(request, forward):
        response = forward(request)
        return replace(response, headers={"x-container-meta-größe".encode().decode("latin-1"): "1", **response.headers})

    proxy.add(add_key, method="HEAD", path=f"/{box}$")
    options = {"name": box, "read_ACL": ".r:*", "metadata": {"zone": "Åre"}}
    assert tasks.run("object_container", **options)["container"]["metadata"] == {"zone": "Åre"}
    assert not tasks.run("object_container", **options)["changed"]


def test_keys_for_temporary_urls_stay_secret(tasks, account, box):
    account.post(box, {"X-Container-Sync-Key": "hush-0"})
    results = [
        tasks.run("object_container", name=box, metadata={"Temp-URL-Key": "hush-1"}, temp_url_key_2="hush-2"),
        tasks.run("object_container", name=box, metadata={"a": "b"}),
        tasks.run("object_containers_info", name=box),
        tasks.run("topology_info"),
        tasks.check("object_container", name=box, state="absent"),
    ]
    assert "hush" not in json.dumps(results)
    assert account.headers(box)["X-Container-Meta-Temp-Url-Key"] == "hush-1"
    tasks.run("object_container", name=box, delete_metadata_keys=["temp_url_key"])
    assert "X-Container-Meta-Temp-Url-Key" not in account.headers(box)


def test_every_page_is_read_and_the_loss_is_told_briefly(tasks, proxy, account, box):
    for number in range(7):
        account.put(f"{box}-{number}")
        account.put(f"{box}/{number} %?/..", b"123")
    account.put_manifest(f"{box}/large", account.put_segments(f"{box}_segments/large", [b"a", b"b"]))
    proxy.add(faults.set_query(limit=2), service="swift", method="GET")
    assert len(tasks.run("object_containers_info", prefix=f"{box}-")["containers"]) == 7
    assert "it holds 8 objects" in tasks.keeps("object_container", name=box)
    assert proxy.writes == []
    result = tasks.run("object_container", name=box, state="absent", delete_with_all_objects=True)
    container, objects = result["changes"][0]["losses"]
    assert (container["name"], objects["holds_data"]) == (box, True)
    assert objects["name"].startswith("8 objects ('0 %?/..', ")
    assert "and 3 more" in objects["name"]
    assert box not in account.names()
    assert account.names(f"{box}_segments") == []


@pytest.mark.parametrize("name", ["late", "planned"], ids=["added", "overwritten"])
@pytest.mark.parametrize("moment", ["before the deletion", "during the deletion"])
def test_an_object_that_comes_after_the_plan_stays(name, moment, tasks, proxy, account, box):
    account.put(f"{box}/first")
    account.put(f"{box}/planned")
    arrive = faults.call(lambda request: account.put(f"{box}/{name}", b"new"))
    proxy.add(faults.set_query(limit=1), service="swift", method="GET")
    if moment == "before the deletion":
        proxy.add(arrive, method="HEAD", path=f"/{box}$", nth=2)
    else:
        proxy.add(arrive, write=True, times=1)
    result = tasks.attempt("object_container", name=box, state="absent", delete_with_all_objects=True)
    assert "Run again to plan anew" in result["msg"]
    assert account.get(f"{box}/{name}") == b"new"
    assert result["changed"] == (moment == "during the deletion")


def test_an_object_that_bulk_deletion_leaves_is_an_error(tasks, proxy, account, box):
    account.put(f"{box}/a")
    account.put(f"{box}/b")
    report = {"Response Status": "400 Bad Request", "Response Body": "", "Errors": [[f"{box}/a", "403 Forbidden"]]}
    proxy.add(faults.answer(200, report), method="POST", service="swift")
    result = tasks.attempt("object_container", name=box, state="absent", delete_with_all_objects=True)
    assert f"{box}/a: 403 Forbidden" in result["msg"]
