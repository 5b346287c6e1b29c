import itertools

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.marks import mark_value
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.containers import ListOf, MapOf, Struct
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.fields import Field
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.values import (
    Address,
    Boolean,
    Cidr,
    Integer,
    Text,
)
from hypothesis import given, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, deadline=None, database=None)
POINT = Struct((Field("x", Integer(), "", aliases=("across",)), Field("y", Integer(), "")))


@pytest.mark.parametrize(
    ("value_type", "written", "canonical"),
    [
        (Text(("IPv4", "IPv6")), " ipv6", "IPv6"),
        (Text(), 80, "80"),
        (Integer(), "80", 80),
        (Integer(), 80.0, 80),
        (Boolean(), "No", False),
        (Address(), "2001:DB8:0::1", "2001:db8::1"),
        (Cidr(), "10.0.0.5/24", "10.0.0.0/24"),
        (Cidr(), "10.0.0.5/8", "10.0.0.0/8"),
        (Cidr(), "128.0.0.0/1", "128.0.0.0/1"),
        (Cidr(strict=True), "::/0", "::/0"),
        (Cidr(), "10.0.0.5", "10.0.0.5/32"),
        (ListOf(Text()), "a,b,a", ["a", "b"]),
        (MapOf(), "a=1,b=x=y", {"a": "1", "b": "x=y"}),
        (MapOf(), {1: False, "zero": 0, "blank": ""}, {"1": "False", "zero": "0", "blank": ""}),
        (POINT, {"across": "0", "y": None}, {"x": 0}),
    ],
)
def test_spellings_become_one_value(value_type, written, canonical):
    assert value_type.parse(written) == canonical


@pytest.mark.parametrize(
    ("value_type", "written", "message"),
    [
        (Text(), "x" * 10**6, "is 1000000 characters long; the limit is 255"),
        (Text(), ["a"], "must be text, not list"),
        (Text(), b"caf\xe9".decode(errors="surrogateescape"), "is not UTF-8 text"),
        (Integer(), True, "must be a whole number"),
        (Integer(), "9" * 10**4, "must be"),
        (Boolean(), "maybe", "must be true or false"),
        (ListOf(Integer()), [1, "two"], "item 2: must be a whole number"),
        (MapOf(), {"a": None}, "key 'a': must not be null"),
        (POINT, {"acros": 1}, "Did you mean 'across'"),
        (POINT, {"x": 1, "across": 2}, "keep one"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_a_short_message_with_its_cause(value_type, written, message):
    with pytest.raises(InvalidInput, match=message) as refusal:
        value_type.parse(written)
    assert len(str(refusal.value)) < 200


@seeded
@given(
    wanted=st.lists(st.dictionaries(st.sampled_from("xy"), st.integers(0, 1)), max_size=4),
    current=st.lists(st.fixed_dictionaries({"x": st.integers(0, 1), "y": st.integers(0, 1)}), max_size=4),
)
def test_lists_of_records_match_exactly_when_some_order_does(wanted, current):
    orders = itertools.permutations(current) if len(wanted) == len(current) else ()
    expected = any(all(map(POINT.matches, wanted, order)) for order in orders)
    assert ListOf(POINT, repeats=True).matches(wanted, current) == expected


@seeded
@given(st.text(min_size=1), st.text(min_size=1), st.integers(0, 60))
def test_different_owners_get_different_marks_that_fit_a_tag(one, other, shared):
    first, second = (mark_value("p" * shared + name) for name in (one, other))
    assert (first == second) == (one == other)
    assert len(f"plumbline.owner={first}") <= 60
    assert not set(first) & set(",/ []=")
