"""The samples beside this file stand for what is already out there, in clouds and in repositories."""

import json
from pathlib import Path

import pytest
from ansible.parsing.dataloader import DataLoader
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.marks import mark_value
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.entries import declare_all
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

HERE = Path(__file__).parent


@pytest.mark.parametrize("sample", json.loads((HERE / "marks-format-1.json").read_text()))
def test_marks_of_format_1_are_recognised(sample):
    kind = OPENSTACK.kinds[sample["kind"]]
    marks = kind.marks(kind.normalize(sample["resource"]))
    assert (marks["owner"], marks.get("twin")) == (mark_value(sample["topology"]), sample.get("twin_id"))


def test_a_topology_file_of_format_1_is_understood():
    variables = DataLoader().load_from_file(str(HERE / "topology-format-1.yml"))
    first, spare, subnet, router, old = declare_all(
        OPENSTACK.kinds, variables["topology_resources"], {"state": "present"}
    )
    assert (first.label, spare.twin_id, spare.marked_by) == ("{{ shop }}", "spare", "other%20shop")
    assert (subnet.label, subnet.values["network"], subnet.allow_replace) == ("01234", first.twin_id, True)
    assert (router.label, router.wait, router.timeout, old.present) == ("no", False, 30, False)
