from tests.support.api import HOLDING, LIFE, Api


def read(reader):
    for server in reader.get("nova", "/servers/detail"):
        yield "server", server
        for volume in server["os-extended-volumes:volumes_attached"]:
            yield "server_volume", volume | {"id": f"{server['id']}/{volume['id']}"}
    for row in reader.get("nova", "/os-keypairs"):
        yield "keypair", row["keypair"] | {"id": row["keypair"]["name"]}
    yield from (("server_group", row) for row in reader.get("nova", "/os-server-groups"))
    yield from (("host_aggregate", row) for row in reader.named_after_project("nova", "/os-aggregates"))
    for flavor in reader.named_after_project("nova", "/flavors/detail?is_public=none"):
        if "extra_specs" not in flavor:  # before microversion 2.61
            flavor["extra_specs"] = reader.get("nova", f"/flavors/{flavor['id']}/os-extra_specs", as_admin=True)
        yield "compute_flavor", flavor
        if not flavor["os-flavor-access:is_public"]:
            for row in reader.get("nova", f"/flavors/{flavor['id']}/os-flavor-access", as_admin=True):
                yield "compute_flavor_access", row | {"id": f"{flavor['id']}/{row['tenant_id']}"}
    yield from reader.quota("nova", "/os-quota-sets")


API = Api(
    "compute",
    read,
    microversion=("compute", "2.79"),
    reach={
        "compute_flavor": {"extra_specs": "os-extra_specs"},
        "compute_flavor_access": {LIFE: "compute_flavor.addTenantAccess compute_flavor.removeTenantAccess"},
        "host_aggregate": {"hosts": "add_host remove_host", "metadata": "set_metadata"},
        "server": {
            LIFE: f"port.* server_volume.* volume.+ {HOLDING}",
            "security_groups": "port.security_groups",
        },
        "server_interface": {LIFE: "server.os-interface"},
        "server_volume": {LIFE: "server.os-volume_attachments"},
    },
    derived={
        "server": "addresses security_groups os-extended-volumes:volumes_attached",
        "server_group": "members",
    },
    stored_as={"server_interface": "port", "server_metadata": "server"},
)
