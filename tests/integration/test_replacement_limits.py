"""What a plan knows about addresses, quotas and protection before it replaces or wipes anything."""

from tests.support.scenario import network


def stack(cidr, address, **options):
    server = {"name": "web", "image": "cirros", "flavor": "m1.tiny", "auto_ip": False}
    return [
        *network("shop", cidr),
        {"server": server | {"nics": [{"net-name": "shop", "fixed_ip": address}]} | options},
    ]


def test_a_server_outlasts_slips_in_renumbering_and_a_rebuild(modules, proxy):
    modules.run("topology", name="shop", resources=stack("10.7.0.0/24", "10.7.0.11"))
    for words, resources in {
        "is in no subnet": stack("10.8.0.0/24", "10.7.0.11", userdata="#cloud-config"),
        "cannot leave subnet": stack("10.8.0.0/24", "10.8.0.11"),
    }.items():
        assert words in modules.through(proxy).refuses("topology", name="shop", resources=resources, allow_replace=True)
    modules.run("server", name="web", protect=True)
    assert "is protected" in modules.through(proxy).refuses("server_action", name="web", action="rebuild")
    assert proxy.writes == []


def test_replacements_share_the_room_that_a_quota_leaves(modules, project, admin_sdk):
    def subnets(second_octet):
        cidrs = {name: f"10.{second_octet}.{number}.0/24" for number, name in enumerate("ab")}
        entries = [{"subnet": {"name": name, "network": "shop", "cidr": cidr}} for name, cidr in cidrs.items()]
        return [{"network": {"name": "shop"}}, *entries]

    modules.run("topology", name="shop", resources=subnets(1))
    admin_sdk.network.update_quota(project.id, subnets=3)
    result = modules.run("topology", name="shop", resources=subnets(2), allow_replace=True)
    assert [change["action"] for change in result["changes"]] == ["replace"] * 2
    assert len({tuple(change["side_effects"]) for change in result["changes"]}) == 2
