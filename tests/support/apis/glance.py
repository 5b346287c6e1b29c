from tests.support.api import LIFE, Api


def read(reader):
    for is_hidden in ("false", "true"):
        for image in reader.get("glance", f"/images?owner={reader.project.id}&visibility=all&os_hidden={is_hidden}"):
            yield "image", image
            for row in (
                reader.get("glance", f"/images/{image['id']}/members") if image["visibility"] == "shared" else ()
            ):
                yield "image_member", row | {"id": f"{image['id']}/{row['member_id']}"}


API = Api(
    "image",
    read,
    prefix="/v2",
    reach={
        "image": {"kernel": "kernel_id"},
        "image_member": {LIFE: "image.members", "status": "image.members"},
    },
    spread={("image", "properties"): ""},
)
