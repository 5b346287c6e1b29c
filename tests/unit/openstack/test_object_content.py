"""A topology creates no empty object in place of one whose content its entry lacks."""

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.kind import Proposal
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.plan import Action
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.object_store.object import Object


def blockers(action, resource, owner="shop", **content):
    proposal = Proposal(action, {"container": "site", "name": "video", **content}, resource, owner=owner)
    return [blocker.message for blocker in Object().blockers(None, proposal)]


@pytest.mark.parametrize(
    ("action", "resource"), [(Action.CREATE, {}), (Action.UPDATE, {"exists": False})], ids=["new", "only segments"]
)
def test_only_an_entry_needs_content_for_a_missing_object(action, resource):
    (message,) = blockers(action, resource)
    assert "its entry has no content" in message
    assert blockers(action, resource, data="") == blockers(action, resource, filename="video.mp4") == []
    assert blockers(action, resource, owner=None) == []


@pytest.mark.parametrize("action", [Action.NONE, Action.UPDATE])
def test_an_object_that_exists_needs_none(action):
    assert blockers(action, {"exists": True}) == []
