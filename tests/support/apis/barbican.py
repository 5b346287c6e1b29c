import re

from tests.support.api import LIFE, Api

_CONTAINERS_MARK = re.compile("plumbline-[0-9a-f]{12}-")


def read(reader):
    def rows(plural, url_attribute):
        found = reader.get("barbican", f"/{plural}?limit=100")
        return [row | {"id": row[url_attribute].rpartition("/")[2]} for row in found]

    for secret in rows("secrets", "secret_ref"):
        stored = reader.get("barbican", f"/secrets/{secret['id']}/metadata").items()
        # The suites know a mark by its usual prefix.
        metadata = {key.replace("plumbline-", "plumbline."): v for key, v in stored if not _CONTAINERS_MARK.match(key)}
        payload = "content_types" in secret and reader.request("barbican", f"/secrets/{secret['id']}/payload").content
        yield "secret", secret | {"metadata": metadata, "payload": payload and payload.hex()}
    for container in rows("containers", "container_ref"):
        yield (
            "secret_container",
            container | {"secret_refs": sorted(container["secret_refs"], key=lambda one: one["name"])},
        )


API = Api(
    "key-manager",
    read,
    prefix="/v1",
    reach={"secret_container": {LIFE: "secret.metadata"}},  # which holds a container's marks
)
