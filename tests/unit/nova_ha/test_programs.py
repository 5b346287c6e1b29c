"""The decisions of the programs that the roles leave running."""

import hashlib
import io
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.roles import role_program

witness, token_keys = role_program("virtual_ip", "witness"), role_program("keystone", "token_keys")
replicas, images = role_program("glance", "plumbline_replicas"), role_program("glance", "plumbline_images")
DAY, TODAY = token_keys.DAY, 20_000
IMAGE = "0a1b2c3d-0000-4000-8000-000000000000"


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.sampled_from([3, 5, 7]), st.integers(1, 6))
def test_exactly_one_side_of_a_split_is_fit(size, cut):
    hosts = list(map(str, range(size)))
    sides = [side for side in (hosts[:cut], hosts[cut:]) if side]
    assert sum(witness.reaches_enough([host for host in hosts if host != side[0]], side) for side in sides) == 1


def test_one_of_two_members_goes_on_alone():
    assert witness.reaches_enough(["other"], [])


@pytest.mark.parametrize(
    ("lost", "reports", "is_outdone"),
    [(1, [0, 1], True), (1, [1, 1], False), (1, [witness.CANNOT_SERVE], False), (1, [], False), (0, [0], False)],
)
def test_a_host_yields_only_to_a_peer_that_has_lost_fewer_networks(lost, reports, is_outdone):
    assert witness.is_outdone(lost, reports) == is_outdone


def test_only_the_backends_on_a_silent_peer_are_marked_down():
    states = "1\n# be_id be_name srv_id srv_name srv_addr\n3 api 1 ctl1 10.0.0.1 2\n3 api 2 ctl2 10.0.0.11 2\n\n"
    assert witness.backends_at({"10.0.0.1"}, states) == ["api/ctl1"]


def keys_after(directory, seed, day):
    """The key that issues tokens, and all that open them."""
    before = {file: file.read_bytes() for file in directory.iterdir()}
    token_keys.rotate(directory, seed, day * DAY, days_kept=3)
    for file in (file for file in directory.iterdir() if before.get(file) != file.read_bytes()):
        os.utime(file, (day * DAY, day * DAY))
    found = {int(file.name): file.read_bytes() for file in directory.iterdir()}
    return found[max(found)], set(found.values())


def test_a_token_key_is_known_a_day_early_and_for_as_long_as_its_tokens(tmp_path):
    days = [keys_after(tmp_path, b"seed", TODAY + day) for day in range(7)]
    assert len({issuing for issuing, _known in days}) == 7
    assert [days[2][0] in known for _issuing, known in days] == [False, True, True, True, True, True, False]
    assert {len(known) for _issuing, known in days} == {5}


def test_hosts_agree_however_long_one_was_down(tmp_path_factory):
    steady, returning = (tmp_path_factory.mktemp("keys") for _host in range(2))
    keys_after(returning, b"seed", TODAY)
    assert keys_after(returning, b"seed", TODAY + 30) == keys_after(steady, b"seed", TODAY + 30)


def test_the_key_of_the_last_release_lasts_as_long_as_its_tokens(tmp_path):
    (tmp_path / "0").write_bytes(b"only key")
    days = [keys_after(tmp_path, b"seed", TODAY + day) for day in range(4)]
    assert [b"only key" in known - {issuing} for issuing, known in days] == [True, True, True, False]


def test_another_seed_voids_every_token(tmp_path):
    (tmp_path / "0").write_bytes(b"only key")
    assert not keys_after(tmp_path, b"seed", TODAY)[1] & keys_after(tmp_path, b"other", TODAY)[1]


@pytest.mark.parametrize(
    ("name", "days", "status", "has_file", "is_garbage"),
    [
        (IMAGE, 0, "deleted", False, True),
        (f"{IMAGE}.{'a' * 32}", 2, "active", True, True),
        (f"{IMAGE}.{'a' * 32}", 0, "active", True, False),
        (IMAGE, 9, "active", False, False),
        (IMAGE, 9, "queued", False, False),
        (IMAGE, 9, "saving", False, False),
        (IMAGE, 9, "pending_delete", False, False),
        (IMAGE, 9, None, False, False),
        (f"{IMAGE}.bak", 9, "deleted", False, False),
        (".draft-1", 0, None, False, False),
        (".draft-1", 2, None, False, True),
    ],
)
def test_an_unused_file_goes_only_if_the_database_says_that_nothing_can_need_it(
    name, days, status, has_file, is_garbage
):
    statuses, stored = {IMAGE: status} if status else {}, {IMAGE} if has_file else set()
    assert replicas.is_garbage(name, days * DAY, statuses, stored) == is_garbage


@pytest.mark.parametrize(("data", "moves"), [(b"data", True), (b"DATA", False)])
def test_a_sound_copy_moves_from_a_former_directory(tmp_path, data, moves):
    former, directory = tmp_path / IMAGE, tmp_path / "new"
    former.write_bytes(data)
    directory.mkdir()
    wanted = replicas.Wanted(former, 4, "sha512", hashlib.sha512(b"data").hexdigest())
    assert replicas.fetch(images.Settings(directory, "", [], 0, 0, ""), IMAGE, wanted) == moves
    assert ((directory / IMAGE).exists(), former.exists()) == (moves, not moves)


@pytest.mark.parametrize(
    ("given_gb", "total_gb", "reserved_gb"), [(None, 10, 2), (None, 80, 8), (None, 900, 20), (0, 80, 0)]
)
def test_the_reserve_grows_with_the_file_system(given_gb, total_gb, reserved_gb):
    assert images.reserve(given_gb, total_gb * 2**30) == reserved_gb * 2**30


@pytest.mark.parametrize(
    ("data", "reserve", "cause"), [(b"dat", 0, "early"), (b"DATA", 0, "hash"), (b"data", 2**62, "reserve")]
)
def test_only_whole_and_right_data_that_leaves_the_reserve_becomes_a_copy(tmp_path, data, reserve, cause):
    def store(data, reserve):
        chunks = replicas.checked(images.exactly(io.BytesIO(data), 4), wanted)
        replicas.store(images.Settings(tmp_path, "", [], 0, reserve, ""), IMAGE, chunks)

    wanted = replicas.Wanted(tmp_path / IMAGE, 4, "sha512", hashlib.sha512(b"data").hexdigest())
    with pytest.raises(OSError, match=cause):
        store(data, reserve)
    assert list(tmp_path.iterdir()) == []
    store(b"data", 0)
    assert (tmp_path / IMAGE).read_bytes() == b"data"


@pytest.mark.parametrize(("controllers", "copies"), [(1, 1), (2, 2), (3, 2), (5, 3)])
def test_an_upload_needs_a_majority(tmp_path, controllers, copies):
    assert images.Settings(tmp_path, "", ["peer"] * (controllers - 1), 0, 0, "").copies_needed == copies
