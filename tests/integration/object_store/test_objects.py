"""Uploads and downloads, with segments of a few bytes."""

import gzip
import json
import random
from dataclasses import replace

import pytest

from tests.support import faults

pytestmark = pytest.mark.usefixtures("swift")

OLD, NEW = random.Random(1).randbytes(1000), random.Random(2).randbytes(1000)
NAMES = ["a/b c//d/", "100%25 sure?#yes+", "../up/./..", "..", "/rooted", "Åre/voilà 日本", "x" * 1024]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "source").write_bytes(NEW)
    return tmp_path / "source"


@pytest.fixture
def large(box, file):
    """The options that upload NEW in four segments."""
    return {"container": box, "name": "large", "filename": str(file), "segment_size": 300}


@pytest.fixture
def download(box, tmp_path):
    (tmp_path / "downloads").mkdir()
    return {"container": box, "name": "large", "dest": str(tmp_path / "downloads/copy")}


def downloads(tmp_path):
    return {file.name: file.read_bytes() for file in (tmp_path / "downloads").iterdir()}


def segments(account, box):
    return account.names(f"{box}_plumbline_segments")


def is_content(request):
    return request.method == "GET" and request.service == "swift" and not request.query and request.path != "/info"


def transfers(proxy):
    return [request for request in proxy.requests if request.is_write or is_content(request)]


@pytest.mark.parametrize("name", NAMES, ids=lambda name: name[:20])
def test_any_name_stays_one_object(name, shared_modules, account, box, large, download, tmp_path):
    assert shared_modules.run("object", **large | {"name": name})["object"]["name"] == name
    assert account.names(box) == [name]
    assert not shared_modules.run("object", **large | {"name": name})["changed"]
    shared_modules.run("object", **download | {"name": name})
    assert downloads(tmp_path) == {"copy": NEW}
    shared_modules.run("object", container=box, name=name, state="absent")
    assert account.names(box) == segments(account, box) == []


@pytest.mark.parametrize("content", [b"", b"small", NEW], ids=["empty", "whole", "segmented"])
def test_an_unchanged_file_is_neither_sent_nor_fetched(content, tasks, proxy, account, file, large, download, tmp_path):
    file.write_bytes(content)
    tasks.run("object", **large)
    assert account.get(f"{large['container']}/large") == content
    assert tasks.check("object", **download)["changes"][0]["fields"]["dest_content"]["before"] == "missing"
    assert downloads(tmp_path) == {}
    assert tasks.run("object", **download)["changed"]
    assert downloads(tmp_path) == {"copy": content}
    proxy.requests.clear()
    assert not tasks.run("object", **large | {"segment_size": 2})["changed"]
    assert not tasks.run("object", **download)["changed"]
    assert transfers(proxy) == []


@pytest.mark.parametrize("layout", ["swiftclient", "openstacksdk", "dynamic"])
def test_what_another_tool_uploaded_is_recognised_and_cleaned_up(
    layout, tasks, proxy, account, box, file, large, download, tmp_path
):
    place = box if layout == "openstacksdk" else f"{box}_segments"
    rows = account.put_segments(f"{place}/large", [NEW[:10], NEW[10:777], NEW[777:]])
    if layout == "dynamic":
        account.put(f"{box}/large", headers={"X-Object-Manifest": f"{place}/large/"})
    else:
        account.put_manifest(f"{box}/large", rows)
    assert not tasks.run("object", **large)["changed"]
    assert transfers(proxy) == []
    tasks.run("object", **download)
    assert downloads(tmp_path) == {"copy": NEW}

    # The run ends after the new object is in place, and before the old segments are gone.
    file.write_bytes(OLD)
    proxy.add(faults.answer(403), when=lambda request: "bulk-delete" in request.query, times=1)
    assert "3 segments that another tool" in tasks.attempt("object", **large)["failures"][0]["side_effects"][1]
    assert list(tasks.run("object", **large)["changes"][0]["fields"]) == ["leftover_segments"]
    assert account.get(f"{box}/large") == OLD
    assert [name for name in account.names(place) if name != "large"] == []
    assert len(segments(account, box)) == 4


def test_a_manifest_of_ranges_is_compared_and_its_sources_stay(tasks, account, box, large, download, tmp_path):
    first, second = account.put_segments(f"{box}/logs", [OLD + NEW[:400], NEW[400:]])
    account.put_manifest(f"{box}/large", [first | {"range": "1000-"}, second])
    assert not tasks.run("object", **large)["changed"]
    tasks.run("object", **download)
    assert downloads(tmp_path) == {"copy": NEW}
    tasks.run("object", container=box, name="large", state="absent")
    assert account.names(box) == ["logs/000", "logs/001"]


def test_an_overwrite_shows_in_the_plan_and_keeps_the_metadata(tasks, account, box, large):
    kept = {"Content-Type": "text/x-ours", "X-Object-Meta-City": "Åre à".encode().decode("latin-1")}
    account.put(f"{box}/large", OLD, kept | {"X-Object-Meta-X-Sdk-Md5": "stale"})
    (change,) = tasks.check("object", **large)["changes"]
    assert change["side_effects"] == [f"Its present content ({change['fields']['content']['before']}) is overwritten."]
    result = tasks.run("object", **large)["object"]
    assert result["etag"].strip('"') in change["fields"]["content"]["after"]
    headers = account.headers(f"{box}/large")
    assert {name: headers[name] for name in kept} == kept
    assert "X-Object-Meta-X-Sdk-Md5" not in headers


def test_a_cut_upload_leaves_the_old_object_and_a_rerun_sends_the_rest(tasks, proxy, account, box, file, large):
    file.write_bytes(OLD)
    tasks.run("object", **large)
    file.write_bytes(NEW)
    cut = proxy.add(faults.drop(), method="PUT", path="/000002-")
    assert "dropped the connection" in tasks.attempt("object", **large, timeout=2)["msg"]
    assert account.get(f"{box}/large") == OLD
    proxy.rules.remove(cut)
    proxy.requests.clear()
    tasks.run("object", **large)
    assert len([write for write in proxy.writes if write.method == "PUT" and "/0000" in write.path]) == 2
    assert account.get(f"{box}/large") == NEW
    assert len(segments(account, box)) == 4


@pytest.mark.parametrize("then", [{"data": "small"}, {"state": "absent"}], ids=["other content", "absent"])
def test_the_segments_of_a_failed_first_upload_do_not_leak(then, tasks, proxy, account, box, large):
    proxy.add(faults.answer(403), method="PUT", path="/large$", times=1)
    assert tasks.attempt("object", **large)["failed"]
    assert len(segments(account, box)) == 4
    assert tasks.run("object", container=box, name="large", **then)["changed"]
    assert segments(account, box) == []


def test_a_lost_answer_to_the_last_write_is_no_conflict(tasks, proxy, account, box, large):
    lost = proxy.add(faults.after_forwarding(faults.drop()), method="PUT", path="/large$", times=1)
    assert tasks.run("object", **large)["changed"]
    assert (lost.fired, account.get(f"{box}/large")) == (1, NEW)


def test_an_object_that_appears_after_the_plan_is_not_overwritten(tasks, proxy, account, box, large):
    proxy.add(faults.call(lambda request: account.put(f"{box}/large", OLD)), write=True, times=1)
    assert "someone else has uploaded it" in tasks.attempt("object", **large)["msg"]
    assert account.get(f"{box}/large") == OLD


def test_a_file_that_changes_after_the_plan_is_not_stored(tasks, proxy, account, box, file, large):
    proxy.add(faults.call(lambda request: file.write_bytes(OLD)), write=True, times=1)
    assert "changed since the plan was made" in tasks.attempt("object", **large)["msg"]
    assert account.names(box) == []


def flip_a_byte(request, forward):
    response = forward(request)
    return replace(response, body=response.body[:-1] + bytes([response.body[-1] ^ 1]))


@pytest.mark.parametrize("fault", [faults.truncate(), flip_a_byte], ids=["cut", "damaged"])
def test_a_bad_download_leaves_the_old_file(fault, tasks, proxy, large, download, tmp_path):
    tasks.run("object", **large)
    copy = tmp_path / "downloads/copy"
    copy.write_bytes(OLD)
    copy.chmod(0o640)
    rule = proxy.add(fault, when=is_content)
    assert "Gave up" in tasks.refuses("object", **download, timeout=2)
    assert downloads(tmp_path) == {"copy": OLD}
    proxy.rules.remove(rule)
    once = proxy.add(fault, when=is_content, times=1)
    tasks.run("object", **download)
    assert (once.fired, downloads(tmp_path), copy.stat().st_mode & 0o777) == (1, {"copy": NEW}, 0o640)


def test_a_missing_segment_fails_a_download_and_is_sent_again(tasks, account, box, large, download, tmp_path):
    tasks.run("object", **large)
    account.request("DELETE", f"{box}_plumbline_segments/{segments(account, box)[2]}")
    assert "segments are missing" in tasks.is_blocked("object", **download)
    assert downloads(tmp_path) == {}
    assert "segments missing" in tasks.run("object", **large)["changes"][0]["fields"]["content"]["before"]
    assert account.get(f"{box}/large") == NEW


def test_encoded_content_is_downloaded_as_it_is_stored(tasks, account, box, download, tmp_path):
    account.put(f"{box}/large", packed := gzip.compress(NEW), {"Content-Encoding": "gzip"})
    tasks.run("object", **download)
    assert downloads(tmp_path) == {"copy": packed}


def test_what_cannot_be_downloaded_is_refused_beforehand(tasks, account, box, download, tmp_path):
    assert "no such object" in tasks.is_blocked("object", **download)
    account.put(f"{box}/large", NEW)
    assert "there is no folder" in tasks.is_blocked("object", **download | {"dest": str(tmp_path / "none/copy")})
    assert "not a regular file" in tasks.refuses("object", **download | {"dest": str(tmp_path)})


@pytest.mark.parametrize(
    ("info", "count"),
    [({"slo": {"max_manifest_segments": 2}}, 2), ({"slo": {"min_segment_size": 400}}, 3), ({"swift": {}}, 0), (0, 4)],
    ids=["few segments", "large segments", "no large objects", "undisclosed"],
)
def test_the_limits_of_the_cloud_decide_the_segments(info, count, tasks, proxy, account, box, large):
    proxy.add(faults.answer(200, info) if info else faults.answer(403), path="^/info$")
    tasks.run("object", **large)
    assert (len(segments(account, box)), account.get(f"{box}/large")) == (count, NEW)
    tasks.run("object", container=box, name="large", state="absent")
    assert segments(account, box) == []


def test_a_manifest_in_the_words_of_rgw_is_understood(tasks, proxy, large):
    def as_rgw(request, forward):
        response = forward(request)
        rows = [{"path": r["name"], "etag": r["hash"], "size_bytes": r["bytes"]} for r in json.loads(response.body)]
        return replace(response, body=json.dumps(rows).encode())

    tasks.run("object", **large)
    rule = proxy.add(as_rgw, method="GET", when=lambda request: "multipart-manifest" in request.query)
    assert not tasks.run("object", **large)["changed"]
    assert rule.fired


def test_a_large_object_follows_the_acl_of_its_container(tasks, account, box, large):
    tasks.run("object", **large)
    for acl, expected in ((".r:*,.rlistings", 200), (False, 401)):
        tasks.run("object_container", name=box, read_ACL=acl)
        paths = (f"{box}/large", f"{box}_plumbline_segments/{segments(account, box)[0]}", f"{box}_plumbline_segments")
        assert [account.request("GET", one, authenticated=False).status_code for one in paths] == [*[expected] * 2, 401]


def test_older_versions_keep_their_segments(tasks, account, box, file, large):
    account.post(box, {"X-Versions-Enabled": "true"})
    tasks.run("object", **large)
    version = account.headers(f"{box}/large")["X-Object-Version-Id"]
    file.write_bytes(OLD)
    tasks.run("object", **large)
    assert not tasks.run("object", **large)["changed"]
    assert account.request("GET", f"{box}/large", params={"version-id": version}).content == NEW
    assert "keeps versions" in tasks.keeps("object_container", name=box, delete_with_all_objects=True)


def test_a_deletion_that_would_restore_an_older_version_is_refused(tasks, account, box):
    account.put(f"{box}-archive")
    account.post(box, {"X-Versions-Location": f"{box}-archive"})
    for data in ("first", "second"):
        tasks.run("object", container=box, name="note", data=data)
    assert "bring back an older version" in tasks.keeps("object", container=box, name="note")
