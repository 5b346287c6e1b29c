"""The worst host to lose has the virtual IPs and is the database's writer. It stays down."""

import os
import subprocess

from tests.controller import cluster
from tests.controller import guests as real_guests
from tests.controller.deployment import eventually
from tests.hosts import machine

CLIENT = "mariadb --host=127.0.0.1 --user=onlooker --ssl-ca=/etc/plumbline/tls/ca.pem -N --skip-reconnect --unbuffered"
ASK = "SELECT @@wsrep_node_name;"


def test_the_cloud_goes_on_without_its_holder_and_writer(cloud, guests):
    victim = cluster.holder(cloud)
    survivor = next(host for host in cloud.controllers if host != victim)
    boots = [guest.await_answer() for guest in guests]
    data, image = os.urandom(2**21), cloud.new_image("before")
    cloud.upload(image, data).raise_for_status()
    cluster.sql(cloud, victim, "CREATE USER IF NOT EXISTS onlooker")
    cluster.make_writer(cloud, victim)
    eventually("the writer", lambda: cloud.shell(survivor, f"{CLIENT} --execute '{ASK}'") == victim.name, 60)
    # TCP sends no keepalive while a query is in flight, and would repeat that query for a quarter of an hour.
    busy = [cloud.set.ssh, survivor.name, f"while echo '{ASK}'; do sleep 0.2; done | {CLIENT} 2>&1"]
    with subprocess.Popen(busy, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as session:
        try:
            assert session.stdout.readline()
            machine.crash(victim)
            assert "ERROR" in session.communicate(timeout=120)[0]
        finally:
            session.kill()

    assert eventually("the image", lambda: cloud.download(image)) == data
    for service, path in (("nova", "/servers/detail"), ("neutron", "/ports"), ("placement", "/resource_providers")):
        eventually(service, lambda service=service, path=path: all(cloud.call("GET", service, path) for _n in range(4)))
    real_guests.boot(cloud, "during")
    assert [guest.get("boot") for guest in guests] == boots
