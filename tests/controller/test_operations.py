"""An operator's rarer jobs, in order. Each leaves its settings for the next."""

import re

from tests.controller import cluster
from tests.controller import guests as real_guests
from tests.controller.deployment import PLAYBOOK, PUBLIC_VIP, SCENARIOS

MOVED, CHANGED, SECURED = (
    f"--extra-vars=@{SCENARIOS}/nova_ha_bare/inventory/{name}.yml" for name in ("moved", "changed", "secured")
)


def test_a_running_database_is_not_moved(cloud):
    said = cloud.playbook(PLAYBOOK, MOVED, refused=True)
    assert "wsrep_node_address" in said
    assert not re.search("changed=[1-9]", said)


def test_a_stopped_database_starts_from_its_newest_data_on_another_network(cloud):
    for host in cloud.controllers:
        cluster.sql(cloud, host, f"CREATE DATABASE seen_by_{host.name}")
        cloud.shell(host, "systemctl stop mariadb")
    cloud.playbook(PLAYBOOK, "--limit=nova_controllers", MOVED)
    assert cluster.sql(cloud, "ctl1", "USE seen_by_ctl3; SELECT @@wsrep_node_address") == "10.77.0.11"


def test_passwords_and_the_clusters_settings_change(cloud, guests):
    said = cloud.playbook(PLAYBOOK, "--check", "--diff", MOVED, CHANGED)
    assert re.search("[+]connection = .*/nova_api", said)
    assert "hush-" not in said
    cloud.playbook(PLAYBOOK, MOVED, CHANGED)
    cloud.change_login(password="hush-changed")
    real_guests.boot(cloud, "changed").delete()


def test_tls_is_turned_on_and_the_manager_changes(cloud, guests):
    # The token is from before, so Nova may still have it cached with the former catalog.
    cloud.call("GET", "nova", "/servers")
    cloud.playbook(PLAYBOOK, MOVED, CHANGED, SECURED)
    assert cloud.shell("ctl1", "systemctl is-active keepalived pacemaker corosync; :").split() == [
        "active",
        "inactive",
        "inactive",
    ]
    cloud.change_login(auth_url=f"https://{PUBLIC_VIP}:5000/v3")
    real_guests.boot(cloud, "secured").delete()


def test_a_members_other_data_is_not_overwritten(cloud):
    cloud.shell(
        "ctl3",
        "systemctl stop mariadb database-router"
        " && rm -f /etc/mysql/mariadb.conf.d/90-plumbline.cnf /var/lib/mysql/grastate.dat"
        " && systemctl start mariadb && mariadb --execute 'CREATE DATABASE precious'",
    )
    arguments = (PLAYBOOK, "--limit=nova_controllers", MOVED, CHANGED, SECURED)
    cloud.playbook(*arguments, refused=True)
    # The member is now configured, so only the comparison of the data can hold it again.
    cloud.shell("ctl3", "unlink /etc/mysql/plumbline-hold")
    assert "would overwrite ctl3" in " ".join(cloud.playbook(*arguments, refused=True).split())
    after_a_boot = cloud.shell(
        "ctl3", "systemctl start mariadb; systemctl is-active mariadb; ls /var/lib/mysql"
    ).split()
    assert after_a_boot[0] == "inactive"
    assert "precious" in after_a_boot
