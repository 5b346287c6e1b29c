from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.volume.backup_chains import base_of, built_on


def backup(name, taken, *, data=None, incremental=True, is_base=False, status="available"):
    times = {"created_at": taken, "data_timestamp": data or taken}
    return {"id": name, "is_incremental": incremental, "has_dependent_backups": is_base, "status": status} | times


def bases(*backups):
    return {one["id"]: (base_of(one, backups) or {}).get("id") for one in backups}


def test_each_builds_on_the_latest_that_has_not_failed():
    chain = [
        backup("full", "1", incremental=False),
        backup("failed", "2", status="error"),
        backup("next", "3"),
        backup("new full", "4", incremental=False),
        backup("last", "5"),
    ]
    assert bases(*chain) == {"full": None, "failed": "full", "next": "full", "new full": None, "last": "new full"}
    assert [one["id"] for one in built_on(chain[0], chain)] == ["failed", "next"]


def test_a_backup_of_an_earlier_snapshot_branches_off():
    found = bases(backup("full", "1", incremental=False), backup("live", "3"), backup("of snapshot", "4", data="2"))
    assert found == {"full": None, "live": "full", "of snapshot": "full"}


def test_backups_of_one_second_are_ordered_by_what_they_are():
    found = bases(backup("a", "1"), backup("b", "1", is_base=True), backup("c", "1", incremental=False, is_base=True))
    assert found == {"c": None, "b": "c", "a": "b"}
