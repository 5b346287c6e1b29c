from tests.support.api import Api


def read(reader):
    yield from (("volume", row) for row in reader.get("cinder", "/volumes/detail"))
    yield from (("volume_snapshot", row) for row in reader.get("cinder", "/snapshots/detail"))
    yield from reader.quota("cinder", "/os-quota-sets")


API = Api(
    "block-storage",
    read,
    microversion=("volume", "3.60"),
    reach={
        "volume": {"size": "os-extend", "volume_type": "os-retype volume_type_id", "is_bootable": "os-set_bootable"},
    },
    derived={
        "volume": "attachments status",
    },
)
