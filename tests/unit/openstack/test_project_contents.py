"""A kind that nobody lists would be orphaned when its project is deleted."""

from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.api.project_login import NeedsProjectLogin
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.identity import project_region
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK


def test_every_kind_that_a_project_can_hold_is_listed_in_some_way():
    kinds = [OPENSTACK.kinds[name] for name, one in OPENSTACK.kinds.registrations.items() if one.surveyed]
    hidden = [
        one for one in filter(project_region.can_be_orphaned, kinds) if not project_region.is_listed_from_outside(one)
    ]
    # An object's container is listed.
    assert [one.name for one in hidden if not isinstance(one, NeedsProjectLogin)] == ["object"]
