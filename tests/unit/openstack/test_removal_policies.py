"""The members of a Heat resource group that an update deletes and Heat's preview keeps."""

import json

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.orchestration import preview
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.orchestration.definition import Definition
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.orchestration.parts import Part

from tests.support.stacks import param, resource, value

STACK = {"name": "shop", "id": "root"}
GROUP = "OS::Heat::ResourceGroup"


def template(parameters=None, **resources):
    return {"heat_template_version": "2018-08-31", "parameters": parameters or {}, "resources": resources}


def group(removed):
    return resource(GROUP, count=2, removal_policies=[{"resource_list": removed}])


class Heat:
    """Its preview finds nothing to change, as the real one does for a policy that names ids."""

    def request(self, *arguments, **options):
        return {"resource_changes": {"added": [], "updated": [], "replaced": [], "deleted": []}}


@pytest.fixture
def doomed(monkeypatch):
    nested = {"name": "shop-disks-x", "id": "nested"}
    disks = Part("disks", GROUP, "nested", "CREATE_COMPLETE", "", STACK, nested)
    for index, volume_id in enumerate(("id-1", "id-10")):
        disks.children.append(Part(str(index), "OS::Cinder::Volume", volume_id, disks.status, "", nested, None, disks))
    monkeypatch.setattr(preview, "parts_of", lambda cloud, stack: list(disks.with_descendants()))
    monkeypatch.setattr(preview, "real_type", lambda cloud, stack, part: part.type)
    monkeypatch.setattr(preview.Pins, "values", lambda *arguments: {})
    return lambda wanted: sorted(part.path for part in preview.forecast(Heat(), STACK, wanted, wanted, ()).doomed)


@pytest.mark.parametrize(
    "wanted",
    [
        Definition(template(disks=group(["id-10"]))),
        Definition(template(disks=group(param("remove"))), parameters={"remove": "gone,id-10"}),
        Definition(template({"remove": {"type": "json", "default": ["id-10"]}}, disks=group(param("remove")))),
        Definition(template(disks=group({"get_attr": ["list", "value"]}), list=value(["id-10"]))),
        Definition(
            template(tier=resource("tier.yaml", inner=param("outer"))),
            environment={"parameter_defaults": {"outer": '["id-10"]'}},
            files={"tier.yaml": json.dumps(template(disks=group(param("inner"))))},
        ),
    ],
    ids=["literal", "parameter", "default", "attribute", "nested"],
)
def test_a_member_that_a_policy_names_by_id_is_deleted(doomed, wanted):
    assert doomed(wanted) == ["disks.1"]


@pytest.mark.parametrize("disks", [group(param("remove")), resource(GROUP, count=2)])
def test_an_id_that_no_policy_takes_removes_nothing(doomed, disks):
    wanted = Definition(template(disks=disks, other=value(param("kept"))), parameters={"remove": [], "kept": "id-1"})
    assert doomed(wanted) == []
