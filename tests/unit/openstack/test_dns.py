"""The spellings of names and records, and the room for marks."""

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import Blocked, InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.declaration import declare
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.dns.records import load_records, parse_records
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

RECORDSET = OPENSTACK.kinds["recordset"]


@pytest.mark.parametrize(
    ("name", "full"),
    [
        ("WWW", "www.shop.test."),
        ("www.Shop.test", "www.shop.test."),
        ("@", "shop.test."),
        ("shop.test", "shop.test."),
        ("*.eu", "*.eu.shop.test."),
        ("myshop.test", "myshop.test.shop.test."),
    ],
)
def test_a_name_is_completed_by_its_zone(name, full):
    assert declare(RECORDSET, {"zone": "SHOP.test", "name": name}).values["name"] == full


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("two words", '"two words"'),
        ('"two words"', '"two words"'),
        ('say "hi"', r'"say \"hi\""'),
        (r"C:\dir", r'"C:\\dir"'),
        (r'"a\059b\;"', '"a;b;"'),
        ("é\n", r'"\195\169\010"'),
        ("x" * 254, f'"{"x" * 253}" "x"'),
        ("x" * 252 + "\\", f'"{"x" * 252}" "\\\\"'),
    ],
)
def test_text_has_one_spelling(given, sent):
    assert parse_records("TXT", [given, sent]) == load_records("TXT", [sent]) == [sent]


def test_stored_text_without_quotes_is_in_the_syntax_of_a_zone_file():
    assert load_records("TXT", [r"v=DKIM1\;k=rsa"]) == parse_records("TXT", ["v=DKIM1;k=rsa"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": "www.other.test."}, "is not in zone 'shop.test.'"),
        ({"name": "a..b"}, "is not a domain name"),
        ({"name": "a.*"}, "is not a domain name"),
        ({"name": "bücher"}, "xn--"),
        ({"name": "a." * 125 + "a"}, "the limit is 254"),
        ({"recordset_type": "AAAA", "records": ["192.0.2.1"]}, "is not an IPv6 address"),
        ({"recordset_type": "MX", "records": ["mail.shop.test."]}, "must have the form '10 mail"),
        ({"recordset_type": "MX", "records": ["70000 mail.shop.test."]}, "from 0 to 65535"),
        ({"recordset_type": "CNAME", "records": ["web"]}, "must be a full name"),
        ({"recordset_type": "CNAME", "records": ["a.test", "b.test"]}, "has one record"),
        ({"description": "x" * 161}, "the limit is 160"),
        ({"description": "Mine [plumbline owner=other]"}, "where marks are kept"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(InvalidInput, match=cause):
        declare(RECORDSET, {"zone": "shop.test", "name": "www"} | options)


def test_the_longest_marks_fit_and_never_cut_the_text():
    store, marks = RECORDSET.mark_store, {"owner": "o" * 42, "twin": "t" * 42, "key": "0" * 16, "protect": "true"}
    stored = store.extract(store.stamp({"description": "A [short] text "}, marks))
    assert (stored["description"], store.read(stored)) == ("A [short] text ", marks)
    with pytest.raises(Blocked, match="leave room for 17"):
        store.stamp({"description": "x" * 18}, marks)
