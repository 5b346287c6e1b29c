import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.moment import Moment, has_passed


@pytest.mark.parametrize(
    "given",
    ["2030-01-31T12:00:00", "2030-01-31t12:00:00.5z", " 2030-01-31 13:30:00+01:30", "2030-01-31T12:00:00.000000"],
)
def test_every_spelling_of_a_time_reads_the_same(given):
    assert Moment().parse(given) == "2030-01-31T12:00:00"


@pytest.mark.parametrize("given", ["soon", "", "2030-02-30", "0001-01-01T00:00:00+01:00"])
def test_what_is_no_time_is_refused(given):
    with pytest.raises(InvalidInput, match="must be a time"):
        Moment().parse(given)


def test_only_a_time_in_the_past_has_passed():
    assert [has_passed(one) for one in (None, "", "2001-01-01T00:00:00Z", "9001-01-01")] == [False, False, True, False]
