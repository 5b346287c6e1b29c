from tests.support.scenario import Scenario

SCENARIOS = [
    Scenario(
        "object_container",
        key={"name": "assets (eu), 100%"},
        options={"read_ACL": False, "metadata": {"Cost_Centre": "Zürich", "copies": 2}, "temp_url_key": "first"},
        bad=({"read_ACL": ".everyone:*"}, "is no grant"),
        drift=lambda sdk, made: sdk.object_store.post("assets (eu), 100%25", headers={"X-Container-Read": ".r:*"}),
        drifted=["read_ACL"],
        update={"read_ACL": ".referrer : *, .rlistings", "write_ACL": "*:*", "metadata": {}, "temp_url_key": "second"},
        info=("object_containers_info", {"prefix": "assets"}),
        services=("swift",),
    ),
    Scenario(
        "object",
        given=[{"object_container": {"name": "assets"}}],
        key={"container": "assets", "name": "css/site.css"},
        options={"data": "body { color: green }", "segment_size": 8},
        bad=({"filename": "site.css"}, "only one of data and filename"),
        drift=lambda sdk, made: sdk.object_store.put("assets/css/site.css", data=b"defaced"),
        drifted=["content", "leftover_segments"],
        update={"data": "p {}"},
        services=("swift",),
    ),
]
