import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.plumbline.cloud.plugins.filter.galera_first_member import galera_first_member
from hypothesis import given, settings
from hypothesis import strategies as st

EMPTY = {"primary": False, "history": None, "seqno": -1, "has_data": False}
STANDALONE = {**EMPTY, "has_data": True}


def stopped(seqno, history="one"):
    return {"primary": False, "history": history, "seqno": seqno, "has_data": True}


def running(seqno, view="ab"):
    return {"primary": True, "history": "one", "seqno": seqno, "view": list(view)}


def first(*positions):
    return galera_first_member(dict(zip("abc", positions, strict=True)))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.integers(0, 5).map(stopped) | st.just(EMPTY), min_size=3, max_size=3))
def test_no_member_has_newer_data_than_the_first(positions):
    assert positions["abc".index(first(*positions))]["seqno"] == max(at["seqno"] for at in positions)


def test_the_only_member_with_databases_starts_a_new_cluster():
    assert first(EMPTY, STANDALONE, EMPTY) == "b"


def test_a_running_cluster_is_joined():
    assert first(running(8), running(9), stopped(9)) == ""


@pytest.mark.parametrize(
    ("positions", "cause"),
    [
        ((running(8), running(8), stopped(9)), "overwrite c, which has newer data"),
        ((running(8), running(8), stopped(2, "two")), "another cluster"),
        ((running(8), running(8), STANDALONE), "unknown age"),
        ((running(8, "a"), running(8, "b"), EMPTY), "not all in the same cluster"),
        ((stopped(8), stopped(2, "two"), EMPTY), "another cluster"),
        ((stopped(8), stopped(-1), stopped(8)), "overwrite b, which has databases of unknown age"),
        ((STANDALONE, STANDALONE, EMPTY), "unknown age"),
        ((EMPTY, {**EMPTY, "was_member": True}, EMPTY), "Restore a backup"),
    ],
)
def test_data_is_never_overwritten_on_a_guess(positions, cause):
    with pytest.raises(AnsibleFilterError, match=cause):
        first(*positions)
