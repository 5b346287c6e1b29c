"""Runs of the deployment while a controller is down. It is the first, which otherwise acts for all."""

from tests.controller import cluster
from tests.controller.deployment import PLAYBOOK
from tests.controller.repairs import has_changed, out_of_reach, started, words
from tests.hosts import machine

EDIT = "echo '# by hand' >>/etc/placement/placement.conf"


def is_edited(cloud, host):
    return "by hand" in cloud.shell(host, "tail -n 1 /etc/placement/placement.conf")


def test_a_run_without_a_majority_is_refused(cloud, tmp_path):
    said = cloud.playbook(PLAYBOOK, out_of_reach(tmp_path, "ctl1", "ctl3"), refused=True)
    assert "ctl1, ctl3 could not be reached, and a run needs most" in words(said)
    assert not has_changed(said)


def test_a_run_skips_a_dead_controller_and_the_next_one_brings_it_up_to_date(cloud):
    dead, other, _third = cloud.controllers
    cloud.shell(dead, EDIT)
    cloud.shell(other, f"{EDIT} && touch /etc/rabbitmq/rabbitmq.conf")
    queue = started(cloud, other, "rabbitmq-server")
    machine.crash(dead)
    try:
        said = words(cloud.playbook(PLAYBOOK))
    finally:
        machine.boot(dead)
    assert "Skipped ctl1" in said
    assert "RabbitMQ keeps its former settings until a run with ctl1 back" in said
    assert [is_edited(cloud, host) for host in (dead, other)] == [True, False]
    assert started(cloud, other, "rabbitmq-server") == queue

    assert "Skipped" not in cloud.playbook(PLAYBOOK, "--limit=nova_controllers")
    assert not is_edited(cloud, dead)
    assert started(cloud, other, "rabbitmq-server") != queue
    cluster.await_whole(cloud)
