from ansible_collections.plumbline.cloud.plugins.module_utils._nutanix import marks
from ansible_collections.plumbline.cloud.plugins.module_utils._nutanix.vmm import machine_origin

MARKS = {"owner": "ci-1", "cluster": "ci-1", "pool": "a.b", "starting": "ci-1", "template": "0f", "replaces": "x"}
CATEGORIES = ["plumbline.owner:ci-1", "plumbline.cluster:ci-1", "plumbline.starting:ci-1", "plumbline.pool.ci-1:a.b"]
DESCRIPTION = "plumbline.replaces=x plumbline.template=0f"


def test_the_stored_format_is_written_and_read():
    assert [":".join(pair) for pair in marks.as_categories(MARKS)] == CATEGORIES
    assert marks.as_description(MARKS) == DESCRIPTION
    assert marks.of_machine([*CATEGORIES, "Environment:Dev"], f"Ask the platform team.\n{DESCRIPTION} Thanks") == MARKS


def test_percent_signs_are_escaped_and_still_read_where_they_are_not():
    wanted = {"cluster": "team%20a", "pool": "ci%2F1"}
    written = ["plumbline.cluster:team@20a", "plumbline.pool.team@20a:ci@2F1"]
    assert [":".join(pair) for pair in marks.as_categories(wanted)] == written
    for categories in (written, ["plumbline.cluster:team%20a", "plumbline.pool.team%20a:ci%2F1"]):
        assert marks.of_machine(categories, "") == marks.of_category(*categories[1].split(":")) == wanted


def test_what_a_machine_was_made_from_is_stored():
    values = {"image": "a", "data_disks": [{"size_gib": 1}, {"image": "b", "bus": "PCI"}]}
    description = "plumbline.data_disks=SCSI:1:,PCI:0:b plumbline.image=a plumbline.project="
    assert marks.as_description(machine_origin.as_marks(values)) == description


def test_a_description_gives_no_ownership():
    assert marks.of_machine(["cluster:prod"], "plumbline.cluster=prod plumbline.pool=workers") == {}
