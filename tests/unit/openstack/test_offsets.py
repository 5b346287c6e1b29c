"""Listings that are paged by offset, from a service whose order changes between two requests."""

from dataclasses import replace

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import ServiceError
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.api.paging import UntilEmpty, list_all
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.compute.service import NOVA


class Reordering:
    def __init__(self, *orders):
        self.orders = list(orders)

    def get(self, service, url_path, params):
        start = int(params.get("offset", 0))
        return {"groups": [{"id": letter} for letter in self.orders.pop(0)[start : start + 2]]}


def listed(*orders):
    service = replace(NOVA, paging=UntilEmpty(parameter="offset"))
    return "".join(row["id"] for row in list_all(Reordering(*orders), service, "/groups", "groups"))


def test_a_listing_starts_again_if_a_row_hides_another():
    assert listed("abc", "cba", "cba", *["abc"] * 3) == "abc"


def test_a_listing_that_never_settles_is_an_error():
    with pytest.raises(ServiceError, match="keeps changing"):
        listed(*["abc", "cba", "cba"] * 4)
