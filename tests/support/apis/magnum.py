from tests.support.api import Api


def read(reader):
    for kind, path in (("coe_cluster_template", "/clustertemplates"), ("coe_cluster", "/clusters/detail")):
        rows = (row for row in reader.get("magnum", path) if row["project_id"] == reader.project.id)
        yield from ((kind, row | {"id": row["uuid"]}) for row in rows)


API = Api(
    "container-infra",
    read,
    prefix="/v1",
    reach={"coe_cluster": {"node_count": "actions"}},
    derived={"coe_cluster": "status uuid stack_id"},
)
