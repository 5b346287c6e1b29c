from tests.support.api import Api


def read(reader):
    for is_hidden in ("false", "true"):
        rows = reader.get("glance", f"/images?owner={reader.project.id}&visibility=all&os_hidden={is_hidden}")
        yield from (("image", row) for row in rows)


API = Api(
    "image",
    read,
    prefix="/v2",
    reach={
        "image": {"kernel": "kernel_id"},
    },
    spread={("image", "properties"): ""},
)
