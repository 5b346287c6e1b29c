import importlib

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.api.sdk_words import in_sdk_words
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK
from hypothesis import given, settings
from hypothesis import strategies as st
from openstack.resource import Resource

CLASSES = sorted({getattr(kind, "sdk_class", "") for kind in OPENSTACK.kinds.values()} - {""})
NESTED = {"id": "2", "original_name": "small", "vcpus": "1", "links": [], "delete_on_termination": True}
VALUES = st.sampled_from([None, "text", "7", 7, True, ["one"], {"key": "value"}, NESTED, [NESTED]])


def outcome(function):
    try:
        return function()
    except (AttributeError, TypeError, ValueError) as error:  # a value of a type that the attribute never has
        return type(error)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("sdk_class", CLASSES)
@settings(max_examples=8, derandomize=True, deadline=None)
@given(data=st.data())
def test_a_result_equals_the_one_that_the_sdk_gives(sdk_class, data):
    module, name = f"openstack.{sdk_class}".rsplit(".", 1)
    plain = getattr(importlib.import_module(module), name)
    names = sorted({"unknown", *(word for pair in plain._body_mapping().items() for word in pair)} - {"self"})
    row = {"id": "1"} | data.draw(st.dictionaries(st.sampled_from(names), VALUES, min_size=2))
    expected = outcome(lambda: plain.existing(**row).to_dict(computed=False))
    assert outcome(lambda: in_sdk_words(sdk_class, row)) == expected


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("sdk_class", CLASSES)
@pytest.mark.parametrize("value", [NESTED, [NESTED, NESTED], {}])
def test_a_resource_inside_a_result_equals_the_one_that_the_sdk_gives(sdk_class, value):
    module, name = f"openstack.{sdk_class}".rsplit(".", 1)
    plain = getattr(importlib.import_module(module), name)
    nesting = [
        one.name
        for attribute, one in plain._attributes_iterator()
        if any(isinstance(held, type) and issubclass(held, Resource) for held in (one.type, one.list_type))
    ]
    row = {"id": "1"} | dict.fromkeys(nesting, value)
    assert in_sdk_words(sdk_class, row) == plain.existing(**row).to_dict(computed=False)
