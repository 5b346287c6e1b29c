from urllib.parse import quote

from tests.support.api import Api


def read(reader):
    def listed(path):
        return reader.request("swift", f"{path}?format=json").json()

    for container in listed(""):
        name = container["name"]
        headers = reader.request("swift", f"/{quote(name)}", "HEAD").headers.lower_items()
        settings = {key: value for key, value in headers if key.startswith("x-container-")}
        yield "object_container", {"id": name, "name": name} | settings
        yield from (("object", row | {"id": f"{name}/{row['name']}"}) for row in listed(f"/{quote(name)}"))


API = Api(
    "object-store",
    read,
    reach={
        # New content may take up leftover segments, which then stay.
        "object": dict.fromkeys(
            ("content", "leftover_segments"), "hash bytes last_modified content_type slo_etag object.*"
        ),
        "object_container": {
            "read_ACL": "x-container-read",
            "write_ACL": "x-container-write",
            "temp_url_key": "x-container-meta-temp-url-key",
        },
    },
    derived={
        "object_container": "x-container-object-count x-container-bytes-used",
    },
    spread={("object_container", "metadata"): "x-container-meta-"},
)
